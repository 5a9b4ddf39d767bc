import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { version } from "../../../package.json";
import type { Plan } from "../../tasks/tasks.ts";
import { memoryStore, type RunStore } from "../run-store.ts";
import type { EngineName } from "../../tasks/task.ts";
import { StorageError } from "./storage-error.ts";

/** `running` outlives a killed tab, and so marks the runs to resume. */
export type RunStatus = "running" | "paused" | "failed" | "done";

/** What the page keeps about a run besides its units. Summaries are derived, and never stored. */
export interface RunRecord {
  format: 1;
  id: string;
  name: string;
  plan: Plan;
  status: RunStatus;
  /** Milliseconds since 1970. */
  created: number;
  /** The preference, in a run that trains teams. */
  engine?: EngineName | "auto";
  /** How far it had come when it last stopped, from 0 to 1, counting the units under way. */
  reached?: number;
  /** Why it failed. */
  error?: string;
  /** Its units came from a file, and were not computed here. */
  imported?: boolean;
  /** Its import has not ended. This outlives a closed tab. */
  importing?: boolean;
  /** The version that began it. Version 0.1.0 did not say. */
  version?: string;
}

export type NewRun = Omit<RunRecord, "format" | "id" | "created"> & { created?: number };
export type RunChanges = Partial<
  Pick<RunRecord, "name" | "status" | "engine" | "error" | "reached" | "importing">
>;

/** The page's runs. Every method rejects only with a StorageError. */
export interface Runs {
  /** Newest first. */
  list(): Promise<RunRecord[]>;
  get(id: string): Promise<RunRecord | undefined>;
  create(run: NewRun): Promise<RunRecord>;
  update(id: string, changes: RunChanges): Promise<RunRecord>;
  /** Removes the run with all its units. */
  delete(id: string): Promise<void>;
  store(id: string): RunStore;
}

export function recordOf(run: NewRun): RunRecord {
  const { created = Date.now(), version: began = version } = run;
  // Not randomUUID, which a page served over plain HTTP lacks.
  return { ...run, format: 1, id: bytesToHex(randomBytes(6)), created, version: began };
}

export function newestFirst(records: RunRecord[]): RunRecord[] {
  return records.toSorted((a, b) => b.created - a.created);
}

/** Runs that last as long as the tab, for a browser with no IndexedDB. */
export function memoryRuns(): Runs {
  const runs = new Map<string, { record: RunRecord; store: RunStore }>();
  function find(id: string): { record: RunRecord; store: RunStore } {
    const run = runs.get(id);
    if (!run) throw new StorageError("deleted");
    return run;
  }
  return {
    list: async () => newestFirst([...runs.values()].map(({ record }) => record)),
    get: async (id) => runs.get(id)?.record,
    async create(run) {
      const record = recordOf(run);
      runs.set(record.id, { record, store: memoryStore() });
      return record;
    },
    async update(id, changes) {
      const run = find(id);
      run.record = { ...run.record, ...changes };
      return run.record;
    },
    delete: async (id) => void runs.delete(id),
    store: (id) => find(id).store,
  };
}
