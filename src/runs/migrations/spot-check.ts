import type { Unit } from "../../tasks/task.ts";
import { type Plan, unitsOf } from "../../tasks/tasks.ts";
import { createInspector } from "../inspect.ts";
import type { Platform } from "../platform.ts";
import { entryOf, type RunStore } from "../run-store.ts";
import { mentionsGpu } from "../verify.ts";
import { correctionsSince } from "./versions.ts";

interface StoredRun {
  plan: Plan;
  store: RunStore;
  platform: Platform;
  signal?: AbortSignal;
}

/** Units of one kind differ only in their team and their block, so a plan that changes one changes them all. */
function kindOf({ stage, stack, trials }: Unit): string {
  return JSON.stringify([stage, stack, { ...trials?.labels, team: undefined }]);
}

/**
 * Computes again one of each kind among these stored units, and gives the key of the first that comes out otherwise.
 */
export async function spotCheck(
  keys: Set<string>,
  { plan, store, platform, signal }: StoredRun,
): Promise<string | undefined> {
  const entries = await store.entries();
  const canBeMade = ({ key, given, needs }: Unit): boolean =>
    !given && !mentionsGpu(entries.get(key)?.notes?.engine) && needs.every((need) => entries.has(need));
  const inspector = createInspector(platform);
  const seen = new Set<string>();
  try {
    for (const unit of unitsOf(plan).filter((unit) => keys.has(unit.key) && canBeMade(unit))) {
      if (seen.size === seen.add(kindOf(unit)).size) continue;
      signal?.throwIfAborted();
      const { hash } = entryOf(unit.key, await inspector.compute(plan, unit.key, store));
      if (hash !== entries.get(unit.key)?.hash) return unit.key;
    }
    return undefined;
  } finally {
    inspector.close();
  }
}

/** Whether a sample shows results that were corrected after the version `began`. They must not be mixed with new ones. */
export async function holdsCorrected(began: string, run: StoredRun): Promise<boolean> {
  const { plan, store } = run;
  if (!correctionsSince(began, plan)) return false;
  const stored = await store.entries();
  const units = unitsOf(plan);
  // Teams are skipped, as no correction has changed one. A team is a unit that others need and that holds no trials.
  const needed = new Set(units.flatMap(({ needs }) => needs));
  const results = units.filter(({ key, trials }) => stored.has(key) && (trials || !needed.has(key)));
  return (await spotCheck(new Set(results.map(({ key }) => key)), run)) !== undefined;
}
