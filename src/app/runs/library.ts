import { signal } from "@preact/signals";
import { messageOf } from "../../core/input-error.ts";
import { openDatabase } from "../../runs/store/database.ts";
import { memoryRuns, type RunRecord, type Runs } from "../../runs/store/runs.ts";
import { announce, listen } from "./events.ts";

/** Every run, newest first, kept in step with the other tabs. Undefined until the database is open. */
export const records = signal<RunRecord[] | undefined>(undefined);

/** What is wrong with the browser's storage, if anything. */
export const storageTrouble = signal<string | undefined>(undefined);

/** False where runs are kept in this tab's memory, so that no other tab can see them. */
export const stored = signal(true);

let opened: Promise<Runs> | undefined;

/** The page's one connection. Changes made through it reach `records` in every tab. */
export function library(): Promise<Runs> {
  opened ??= open();
  return opened;
}

async function open(): Promise<Runs> {
  let runs: Runs;
  try {
    runs = await openDatabase(report);
    storageTrouble.value = undefined;
  } catch (error) {
    report(error);
    stored.value = false;
    runs = memoryRuns();
  }

  async function refresh(): Promise<void> {
    records.value = await runs.list().catch((error: unknown) => {
      report(error);
      return records.peek() ?? [];
    });
  }

  async function announced<Result>(change: Promise<Result>): Promise<Result> {
    const result = await change;
    await refresh();
    announce({ kind: "changed" });
    return result;
  }

  listen(({ kind }, fromOtherTab) => kind === "changed" && fromOtherTab && void refresh());
  await refresh();
  return {
    ...runs,
    create: (run) => announced(runs.create(run)),
    update: (id, changes) => announced(runs.update(id, changes)),
    delete: (id) => announced(runs.delete(id)),
  };
}

function report(error: unknown): void {
  storageTrouble.value = messageOf(error);
}
