import { readFile } from "node:fs/promises";
import { memoryStore, type RunStore } from "./run-store.ts";
import type { Summary } from "../tasks/summary.ts";
import type { Trial } from "../tasks/task.ts";
import { inlinePlatform } from "./inline.ts";
import type { Platform } from "./platform.ts";
import { type RunOptions, runPlan } from "./run.ts";
import { type Plan, parsePlan, trialsOf, unitsOf } from "../tasks/tasks.ts";

export const testPlatform: Platform = inlinePlatform((path) => readFile(`public/${path}`));

/** Runs a small Beacon plan in this thread. */
export async function runBeacon(
  fields: object,
  options: Partial<RunOptions> = {},
): Promise<{ plan: Plan; store: RunStore; summary: Summary<Plan>; trials: Trial[] }> {
  const plan = parsePlan({ task: "beacon", seeds: [1], episodes: 40, monitorEpisodes: 40, ...fields });
  const { store = memoryStore() } = options;
  const summary = await runPlan({ plan, platform: testPlatform, ...options, store });
  const entries = await store.entries();
  const finished = unitsOf(plan).filter(({ key }) => entries.has(key));
  const trials = await Promise.all(
    finished.map(async (unit) => trialsOf(plan, unit, await store.data(unit.key))),
  );
  return { plan, store, summary, trials: trials.flat() };
}
