import { entryOf, memoryStore, type RunStore } from "./run-store.ts";
import type { Summary } from "../tasks/summary.ts";
import { type RunOptions, runPlan } from "./run.ts";
import { type Plan, unitsOf } from "../tasks/tasks.ts";

export interface VerifyOptions extends Omit<RunOptions, "store"> {
  /** The run being checked, if it is at hand. It supplies what no plan can reproduce. */
  original?: RunStore;
}

/**
 * Computes a plan afresh. The user's own weights, and teams trained on a GPU (whose rounding differs
 * by device), are taken from the original instead, and listed in `reused`.
 */
export async function verifyRun({
  original,
  ...options
}: VerifyOptions): Promise<{ summary: Summary<Plan>; reused: string[] }> {
  const units = unitsOf(options.plan);
  const needed = new Set(units.flatMap(({ needs }) => needs));
  const memory = memoryStore();
  // Trials are hashed and dropped, so that memory does not grow with the run.
  const store: RunStore = {
    ...memory,
    put: (entry, data) => memory.put(entry, needed.has(entry.key) ? data : new Uint8Array(0)),
  };
  const reused: string[] = [];
  const entries = await original?.entries();
  for (const { key, given } of units) {
    const entry = entries?.get(key);
    if (!original || !entry || !(given || entry.notes?.engine?.includes("webgpu"))) continue;
    const data = await original.data(key);
    await store.put(entryOf(key, { ...entry, data }), data);
    reused.push(key);
  }
  return { summary: await runPlan({ ...options, store, cache: false }), reused };
}
