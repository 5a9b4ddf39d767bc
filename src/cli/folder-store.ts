import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Plan, unitsOf } from "../tasks/tasks.ts";
import { InputError, messageOf } from "../core/input-error.ts";
import { jsonText, trialsStream } from "../runs/store/exports.ts";
import {
  entryPath,
  planDifference,
  readData,
  readPlan,
  readStamp,
  readUnit,
  stampText,
  unitFiles,
} from "../runs/store/run-folder.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { Shard } from "../runs/schedule.ts";
import type { Summary } from "../tasks/summary.ts";
import type { Entry } from "../tasks/task.ts";
import { about, folderFiles, isPartial, readWhole, writeWhole } from "./files.ts";
import { withLock } from "./lock.ts";

const SUBFOLDERS = ["units", "teams", "checkpoints"];

export interface FolderRun {
  folder: string;
  plan: Plan;
  shard?: Shard;
  onNotice?: (message: string) => void;
}

/** Lets `work` add units to a run folder, new or begun, then writes its trials and its summary. */
export function fillFolder(
  run: FolderRun,
  work: (store: RunStore) => Promise<Summary<Plan>>,
): Promise<Summary<Plan>> {
  const { folder, plan } = run;
  return withLock(folder, async () => {
    await about(folder, () => claim(run));
    await removePartials(folder);
    const store = folderStore(folder, await soundEntries(run));
    const summary = await work(store);
    await writeWhole(join(folder, "trials.jsonl"), trialsStream(plan, store));
    // Last, so that it marks a finished folder.
    await writeWhole(join(folder, "summary.json"), jsonText(summary));
    await rm(join(folder, "checkpoints"), { recursive: true, force: true });
    return summary;
  });
}

export function shardName(shard?: Shard): string {
  return shard ? `shard ${shard.index}/${shard.count}` : "a whole run";
}

/** Marks the folder as this plan's, unless that would mix two runs or overwrite someone's files. */
async function claim({ folder, plan, shard }: FolderRun): Promise<void> {
  const files = folderFiles(folder);
  const refuse = (what: string): never => {
    throw new InputError(`The folder ${what}. Choose another --out.`);
  };
  const stamp = await readStamp(files);
  const hasPlan = files.has("plan.json") || files.has("summary.json");
  const held = stamp?.plan ?? (hasPlan ? await readPlan(files) : plan);
  const field = planDifference(plan, held);
  if (field) refuse(`holds another plan, which differs in "${field}"`);
  if (stamp && shardName(stamp.shard) !== shardName(shard)) {
    refuse(`holds ${shardName(stamp.shard)}, not ${shardName(shard)}`);
  }
  if (!stamp) {
    const stranger = ["trials.jsonl", ...SUBFOLDERS].find((name) => files.has(name));
    if (stranger) refuse(`is not a run, yet holds "${stranger}", which a run would write to`);
    await writeWhole(join(folder, "run.json"), stampText(plan, shard));
  }
  if (!files.has("plan.json")) await writeWhole(join(folder, "plan.json"), jsonText(plan));
}

async function removePartials(folder: string): Promise<void> {
  for (const name of [".", ...SUBFOLDERS].filter((name) => folderFiles(folder).has(name))) {
    const partials = (await readdir(join(folder, name))).filter(isPartial);
    for (const file of partials) await rm(join(folder, name, file), { force: true });
  }
}

/** The finished units. A damaged one counts as unfinished. */
async function soundEntries({ folder, plan, onNotice }: FolderRun): Promise<Map<string, Entry>> {
  const files = folderFiles(folder);
  const entries = new Map<string, Entry>();
  for (const { key } of unitsOf(plan).filter(({ key }) => files.has(entryPath(key)))) {
    try {
      entries.set(key, (await readUnit(files, key)).entry);
    } catch (error) {
      onNotice?.(`${messageOf(error)} That unit will be made again.`);
    }
  }
  return entries;
}

function folderStore(folder: string, entries: Map<string, Entry>): RunStore {
  const files = folderFiles(folder);
  const checkpointPath = (key: string): string => `checkpoints/${key}.bin`;
  return {
    entries: async () => new Map(entries),
    data: (key) => readData(files, key),
    async put(entry, data) {
      for (const [path, bytes] of unitFiles({ entry, data })) await writeWhole(join(folder, path), bytes);
      entries.set(entry.key, entry);
      await rm(join(folder, checkpointPath(entry.key)), { force: true });
    },
    checkpoint: async (key) =>
      files.has(checkpointPath(key)) ? readWhole(join(folder, checkpointPath(key))) : undefined,
    saveCheckpoint: (key, bytes) => writeWhole(join(folder, checkpointPath(key)), bytes),
  };
}
