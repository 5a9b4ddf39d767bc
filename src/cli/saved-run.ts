import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import type { Plan } from "../tasks/tasks.ts";
import { readUnits } from "../runs/store/read-units.ts";
import { type RunFiles, readData, readPlan, readStamp, type Stamp } from "../runs/store/run-folder.ts";
import { openZip } from "../runs/store/zip.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { Summary } from "../tasks/summary.ts";
import { about, explain, folderFiles } from "./files.ts";

/** A run folder or a run zip that a command reads. */
export interface SavedRun {
  path: string;
  files: RunFiles;
  plan: Plan;
  stamp?: Stamp;
}

export function openRun(path: string): Promise<SavedRun> {
  return about(path, async () => {
    const isFolder = (await stat(path).catch(explain("read", path))).isDirectory();
    const files = isFolder ? folderFiles(path) : await openZip(await openAsBlob(path));
    return { path, files, plan: await readPlan(files), stamp: await readStamp(files) };
  });
}

/** Checks every finished unit, and gives them as a store to read. */
export async function checkedUnits({ path, files, plan }: SavedRun): Promise<{
  store: Pick<RunStore, "entries" | "data">;
  summary: Summary<Plan>;
}> {
  const { entries, summary } = await about(path, () => readUnits(files, plan));
  return { store: { entries: async () => entries, data: (key) => readData(files, key) }, summary };
}
