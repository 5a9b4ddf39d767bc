import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { hasUnhashed } from "../tasks/definitions.ts";
import { type Plan, taskOf, unitsOf } from "../tasks/tasks.ts";
import { InputError, messageOf } from "../core/input-error.ts";
import { jsonText, trialsStream } from "../runs/store/exports.ts";
import {
  dataPath,
  entryPath,
  planDifference,
  readData,
  readPlan,
  readStamp,
  readUnit,
  stampText,
  unitFiles,
} from "../runs/store/run-folder.ts";
import { MODELS_CHECKPOINT } from "../runs/model-record.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { Platform } from "../runs/platform.ts";
import { type Shard, shardName } from "../runs/schedule.ts";
import { holdsCorrected, spotCheck } from "../runs/migrations/spot-check.ts";
import { FIRST_VERSION, versionNotice, withoutDefinitions } from "../runs/migrations/versions.ts";
import type { Summary } from "../tasks/summary.ts";
import type { Entry } from "../tasks/task.ts";
import { about, folderFiles, readWhole, removePartials, writeWhole } from "./files.ts";
import { withLock } from "./lock.ts";
import { nodePlatform } from "./platform.ts";

const SUBFOLDERS = ["units", "teams", "checkpoints"];

export interface FolderRun {
  folder: string;
  plan: Plan;
  shard?: Shard;
  /** The version that made the units, where they are only copied here. */
  version?: string;
  platform?: Platform;
  signal?: AbortSignal;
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
    for (const name of [".", ...SUBFOLDERS]) await removePartials(join(folder, name));
    const store = await soundStore(run);
    await refuseCorrected(run, store);
    const summary = await work(store);
    await writeWhole(join(folder, "trials.jsonl"), trialsStream(plan, store));
    // Last, so that it marks a finished folder.
    await writeWhole(join(folder, "summary.json"), jsonText(summary));
    await removeCheckpoints(run);
    return summary;
  });
}

/** Marks the folder as this plan's, unless that would mix two runs or overwrite someone's files. */
async function claim(run: FolderRun): Promise<void> {
  const { folder, plan, shard, version, onNotice } = run;
  const files = folderFiles(folder);
  const refuse = (what: string): never => {
    throw new InputError(`The folder ${what}. Choose another --out.`);
  };
  const stamp = await readStamp(files);
  const held = stamp?.plan ?? (files.has("plan.json") ? await readPlan(files) : plan);
  // The first version recorded no definitions, so its run takes the plan's.
  const adopts = stamp?.version === FIRST_VERSION && hasUnhashed(held);
  const field = adopts
    ? planDifference(withoutDefinitions(plan), withoutDefinitions(held))
    : planDifference(plan, held);
  if (field === "definitions") refuse("holds a run whose plugin or definition has been edited since");
  if (field) refuse(`holds another plan, which differs in "${field}"`);
  if (stamp && shardName(stamp.shard) !== shardName(shard)) {
    refuse(`holds ${shardName(stamp.shard)}, not ${shardName(shard)}`);
  }
  const notice = stamp && versionNotice(stamp.version, plan);
  if (notice) onNotice?.(notice);
  if (!stamp) {
    const stranger = ["summary.json", "trials.jsonl", ...SUBFOLDERS].find((name) => files.has(name));
    if (stranger) refuse(`is not a run, yet holds "${stranger}", which a run would write to`);
    await writeWhole(join(folder, "run.json"), stampText(plan, { shard, version }));
  }
  if (stamp && hasUnhashed(held)) await removeDoubtful({ ...run, plan: held });
  if (adopts) await writeWhole(join(folder, "run.json"), stampText(plan, stamp));
  if (adopts || !files.has("plan.json")) await writeWhole(join(folder, "plan.json"), jsonText(plan));
}

async function refuseCorrected(run: FolderRun, store: RunStore): Promise<void> {
  const { folder, plan, version, platform = nodePlatform, signal } = run;
  const began = (await readStamp(folderFiles(folder)))?.version ?? FIRST_VERSION;
  // The first version's units have just been checked, a merge only copies, and a user's program checks its own.
  if (began === FIRST_VERSION || version || taskOf(plan).unplayable) return;
  if (await holdsCorrected(began, { plan, store, platform, signal })) {
    throw new InputError("The folder holds results that have since been corrected. Choose another --out.");
  }
}

const checkpointPath = (key: string): string => `checkpoints/${key}.bin`;

/** Only the run's own. Training scripts often save theirs in a folder of the same name. */
async function removeCheckpoints({ folder, plan }: FolderRun): Promise<void> {
  const names = await readdir(join(folder, "checkpoints")).catch(() => []);
  const ours = new Set([MODELS_CHECKPOINT, ...unitsOf(plan).map(({ key }) => key)].map(checkpointPath));
  for (const path of names.map((name) => `checkpoints/${name}`)) {
    if (ours.has(path)) await rm(join(folder, path));
  }
  // This fails, as it should, if the folder holds anything else.
  await rmdir(join(folder, "checkpoints")).catch(() => {});
}

/** Whatever a definition with no hash may have touched, since it may have been edited. Only a world touches teams. */
async function removeDoubtful({ folder, plan, onNotice }: FolderRun): Promise<void> {
  const files = folderFiles(folder);
  const units = unitsOf(plan);
  const ofWorld = plan.definitions?.some(({ kind, hash }) => kind === "world" && hash === null);
  const teams = new Set(ofWorld ? [] : units.flatMap(({ needs }) => needs));
  const doubtful = units
    .filter(({ key, given }) => !given && !teams.has(key) && files.has(entryPath(key)))
    .map(({ key }) => entryPath(key));
  if (ofWorld) await removeCheckpoints({ folder, plan });
  for (const path of ["trials.jsonl", ...doubtful, "summary.json"])
    await rm(join(folder, path), { force: true });
  if (doubtful.length === 0) return;
  onNotice?.(
    `${doubtful.length} units will be made again, because your definition may have changed. To resume instead, put it in a plugin.`,
  );
}

const FAULTS_SHOWN = 3;

/** The folder's finished units. One that is damaged, or another plan's, counts as unfinished. */
async function soundStore(run: FolderRun): Promise<RunStore> {
  const { folder, plan, platform = nodePlatform, signal, onNotice } = run;
  const files = folderFiles(folder);
  const entries = new Map<string, Entry>();
  const unnamed = new Set<string>();
  let faults = 0;
  for (const { key, given } of unitsOf(plan).filter(({ key }) => files.has(entryPath(key)))) {
    try {
      const { entry, namesPlan } = await readUnit(files, plan, key);
      entries.set(key, entry);
      if (!namesPlan && !given) unnamed.add(key);
    } catch (error) {
      if (++faults <= FAULTS_SHOWN) onNotice?.(`${messageOf(error)} That unit will be made again.`);
    }
  }
  if (faults > FAULTS_SHOWN) onNotice?.(`${faults - FAULTS_SHOWN} more units will be made again.`);

  const store = folderStore(run, entries);
  if (unnamed.size === 0) return store;
  onNotice?.(`${unnamed.size} units do not record their plan. Checking one of each kind.`);
  const stranger = await spotCheck(unnamed, { plan, store, platform, signal });
  if (stranger) {
    onNotice?.(
      `${entryPath(stranger)} is not what this plan gives, so all ${unnamed.size} will be made again.`,
    );
  }
  for (const key of unnamed) {
    // Removed at once: those left after a stop might pass the next check.
    if (stranger) await rm(join(folder, entryPath(key))).then(() => entries.delete(key));
    else await store.put(entries.get(key) as Entry, await store.data(key));
  }
  return store;
}

function folderStore({ folder, plan }: FolderRun, entries: Map<string, Entry>): RunStore {
  const files = folderFiles(folder);
  return {
    entries: async () => new Map(entries),
    data: (key) => readData(files, key),
    async put(entry, data) {
      // A unit that this one replaces may have left data.
      if (data.length === 0) await rm(join(folder, dataPath(entry.key)), { force: true });
      for (const [path, bytes] of unitFiles({ entry, data }, plan))
        await writeWhole(join(folder, path), bytes);
      entries.set(entry.key, entry);
      await rm(join(folder, checkpointPath(entry.key)), { force: true });
    },
    checkpoint: async (key) =>
      files.has(checkpointPath(key)) ? readWhole(join(folder, checkpointPath(key))) : undefined,
    saveCheckpoint: (key, bytes) => writeWhole(join(folder, checkpointPath(key)), bytes),
  };
}
