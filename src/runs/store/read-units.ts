import * as z from "zod";
import { type Plan, summarize, trialsOf, unitsOf } from "../../tasks/tasks.ts";
import { InputError } from "../../core/input-error.ts";
import type { Summary } from "../../tasks/summary.ts";
import type { Entry, Unit } from "../../tasks/task.ts";
import { dataPath, entryPath, orDamaged, type RunFiles, readUnit, type StoredUnit } from "./run-folder.ts";

const numbers = z.array(z.number());
const statistic = z.number().nullable();

// The parts of a summary that come from unit results, and not from the plan.
const findingsSchema = z.object({
  rows: z.array(
    z.object({
      mean: statistic,
      low: statistic,
      high: statistic,
      n: z.number(),
      perTeam: numbers,
      excluded: z.array(z.object({ value: z.number() })).optional(),
    }),
  ),
  scoreCurves: z.array(z.object({ roc: numbers, quantiles: numbers })),
});

/**
 * Reads someone else's finished units one at a time, and sums them up afresh: summary.json is not trusted.
 * Throws an InputError unless everything that is later done with them will work.
 */
export async function readUnits(
  files: RunFiles,
  plan: Plan,
  onUnit?: (unit: StoredUnit, done: number) => Promise<void>,
): Promise<{ entries: Map<string, Entry>; summary: Summary<Plan> }> {
  const units = unitsOf(plan).filter(({ key }) => files.has(entryPath(key)));
  const entries = new Map<string, Entry>();
  for (const unit of units) {
    const stored = await readUnit(files, unit.key);
    orDamaged(dataPath(unit.key), () => checkTrials(plan, unit, stored.data));
    entries.set(unit.key, stored.entry);
    await onUnit?.(stored, entries.size / units.length);
  }
  const summary = orDamaged("A file in units/", () => summarize(plan, entries));
  orDamaged("A file in units/", () => findingsSchema.parse(summary));
  return { entries, summary };
}

export function hasUnits(files: RunFiles, plan: Plan): boolean {
  return unitsOf(plan).some(({ key }) => files.has(entryPath(key)));
}

export function requireUnits(files: RunFiles, plan: Plan): void {
  if (!hasUnits(files, plan))
    throw new InputError("The run holds no finished work: units/ is empty or missing.");
}

function checkTrials(plan: Plan, unit: Unit, data: Uint8Array): void {
  if (!unit.trials) return;
  const trials = trialsOf(plan, unit, data);
  if (trials.length !== unit.trials.count) throw new Error(`It holds ${trials.length} trials.`);
  // A column that is too short leaves a hole in the last trial.
  const isHole = (value: unknown): boolean => value === undefined || Number.isNaN(value);
  if (Object.values(trials.at(-1) ?? {}).some(isHole)) throw new Error("A column is too short.");
}
