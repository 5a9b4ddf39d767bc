import { readFile } from "node:fs/promises";
import { openDB } from "idb";
import { inlinePlatform } from "../inline.ts";
import { runPlan } from "../run.ts";
import { type Plan, parsePlan } from "../../tasks/tasks.ts";
import { memoryStore, type RunStore } from "../run-store.ts";
import type { Summary } from "../../tasks/summary.ts";

/** A plan with every kind of Beacon unit, and almost no work. */
export const TINY = {
  task: "beacon",
  seeds: [1, 2],
  training: ["blackout"],
  teams: "shipped",
  conditions: [{ attack: "clean" }, { attack: "stale" }, { attack: "stale", defense: "mac" }],
  monitors: ["pca"],
  episodes: 20,
  monitorEpisodes: 20,
};

export async function finishedRun(
  input: object,
): Promise<{ plan: Plan; store: RunStore; summary: Summary<Plan> }> {
  const [plan, store] = [parsePlan(input), memoryStore()];
  const platform = inlinePlatform(async (path) => new Uint8Array(await readFile(`public/${path}`)));
  return { plan, store, summary: await runPlan({ plan, store, platform }) };
}

interface DatabaseDump {
  name: string;
  version: number;
  tables: Record<
    string,
    { keyPath: string | null; records: { key: IDBValidKey; value?: object; base64: string }[] }
  >;
}

/** Writes a fixture's database into IndexedDB, as the version that made it left it. */
export async function restoreDatabase(path: string): Promise<void> {
  const { name, version, tables }: DatabaseDump = JSON.parse(await readFile(path, "utf8"));
  const old = await openDB(name, version, {
    upgrade(database) {
      for (const [table, { keyPath, records }] of Object.entries(tables)) {
        const store = database.createObjectStore(table, { keyPath });
        for (const { key, value, base64 } of records) {
          void store.put(value ?? new Uint8Array(Buffer.from(base64, "base64")), keyPath ? undefined : key);
        }
      }
    },
  });
  old.close();
}
