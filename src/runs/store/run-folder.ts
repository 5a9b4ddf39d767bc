import * as z from "zod";
import { version } from "../../../package.json";
import { type Plan, parsePlan } from "../../tasks/tasks.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { entryOf } from "../run-store.ts";
import type { Shard } from "../schedule.ts";
import type { Entry } from "../../tasks/task.ts";
import { jsonText } from "./exports.ts";
import { parseJson, parseStored } from "./json.ts";

// The layout of a run folder, on disk or in a zip. docs/formats.md describes it.

/** A run folder to read. Paths are relative to it, with forward slashes. */
export interface RunFiles {
  has(path: string): boolean;
  read(path: string): Promise<Uint8Array>;
  /** For a file that may not fit in memory. */
  stream(path: string): ReadableStream<Uint8Array>;
}

/** run.json says what the units belong to, which plan.json cannot, since people edit it. */
export interface Stamp {
  version: string;
  plan: Plan;
  shard?: Shard;
}

export interface StoredUnit {
  entry: Entry;
  data: Uint8Array;
}

const format = z.literal(1);
const stampSchema = z.object({
  format,
  version: z.string(),
  plan: z.unknown(),
  shard: z.object({ index: z.int().positive(), count: z.int().positive() }).optional(),
});
const entrySchema = z.object({
  format,
  key: z.string(),
  hash: z.string(),
  result: z.unknown().optional(),
  notes: z
    .looseObject({
      engine: z.string().optional(),
      curve: z.array(z.tuple([z.number(), z.number()])).optional(),
    })
    .optional(),
});

export function entryPath(key: string): string {
  return `units/${key}.json`;
}

export function dataPath(key: string): string {
  return `${key.startsWith("team.") ? key.replace("team.", "teams/") : `units/${key}`}.safetensors`;
}

/** A unit's files in the order to write them: the entry marks the unit as finished, so it is last. */
export function unitFiles({ entry, data }: StoredUnit): [path: string, bytes: Uint8Array][] {
  const text = new TextEncoder().encode(`${JSON.stringify({ format: 1, ...entry })}\n`);
  const bulk: [string, Uint8Array][] = data.length > 0 ? [[dataPath(entry.key), data]] : [];
  return [...bulk, [entryPath(entry.key), text]];
}

export function stampText(plan: Plan, shard?: Shard): string {
  return jsonText({ format: 1, version, shard, plan });
}

export async function readData(files: RunFiles, key: string): Promise<Uint8Array> {
  return files.has(dataPath(key)) ? files.read(dataPath(key)) : new Uint8Array();
}

/** A finished unit, checked against its hash. */
export async function readUnit(files: RunFiles, key: string): Promise<StoredUnit> {
  const path = entryPath(key);
  const stored = parseStored(entrySchema, await files.read(path), path);
  const data = await readData(files, key);
  const entry = orDamaged(path, () => entryOf(key, { result: stored.result, notes: stored.notes, data }));
  if (stored.key !== key || stored.hash !== entry.hash) {
    throw new InputError(`${path} fails its hash: it or ${dataPath(key)} was changed, cut short or removed.`);
  }
  return { entry, data };
}

export async function readStamp(files: RunFiles): Promise<Stamp | undefined> {
  if (!files.has("run.json")) return undefined;
  const stamp = parseStored(stampSchema, await files.read("run.json"), "run.json");
  return { ...stamp, plan: planIn("run.json", stamp.plan) };
}

/** The plan of a run folder, or of a results folder that holds only summary.json. */
export async function readPlan(files: RunFiles): Promise<Plan> {
  const stamp = await readStamp(files);
  if (files.has("plan.json")) {
    const plan = planIn("plan.json", parseJson(await files.read("plan.json"), "plan.json"));
    if (!stamp || planDifference(plan, stamp.plan) === undefined) return plan;
    throw new InputError("plan.json was changed after the run began; run.json holds the plan that was run.");
  }
  if (stamp) return stamp.plan;
  if (!files.has("summary.json")) throw new InputError("There is no plan.json, so this is not a run.");
  const schema = z.object({ format, plan: z.unknown() });
  return planIn("summary.json", parseStored(schema, await files.read("summary.json"), "summary.json").plan);
}

export function planIn(name: string, input: unknown): Plan {
  try {
    return parsePlan(input);
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}

/** The first field in which two complete plans differ, if any. */
export function planDifference(a: Plan, b: Plan): string | undefined {
  const fields = Object.keys({ ...a, ...b }) as (keyof Plan)[];
  return fields.find((field) => JSON.stringify(a[field]) !== JSON.stringify(b[field]));
}

/** A hash shows accidents, but anyone can write one: whatever `use` throws is the file's fault. */
export function orDamaged<Result>(name: string, use: () => Result): Result {
  try {
    return use();
  } catch (cause) {
    throw new InputError(`${name} does not hold what the plan computes.`, { cause });
  }
}
