import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../core/input-error.ts";
import { asBegunEarlier } from "../../runs/migrations/python-plan.ts";
import { hashOfPlan } from "../../runs/run-store.ts";
import { planDifference, readStamp, readUnit } from "../../runs/store/run-folder.ts";
import { type ExternalPlan, VARIES } from "../../tasks/external/plan.ts";
import type { Surveyed } from "../../tasks/external/request.ts";
import { externalUnits } from "../../tasks/external/units.ts";
import { ExternalWork } from "../../tasks/external/work.ts";
import { about, folderFiles } from "../files.ts";
import { withLock } from "../lock.ts";

export interface Destination {
  /** Without it, a new folder under runs/ that is named after `name` and the plan. */
  out: string | null;
  name: string;
  overwrite: boolean;
  resume: boolean;
}

/** The stamp goes last, so that a stop on the way leaves a folder that is still known for a run. */
const RUN_FILES = ["summary.json", "trials.jsonl", "units", "plan.json", "run.json"];

function stampIn(folder: string): ReturnType<typeof readStamp> {
  return about(folder, () => readStamp(folderFiles(folder)));
}

/** Refuses a folder that cannot be used, before any episode is played. */
export async function checkDestination({ out }: Destination): Promise<void> {
  const held = out !== null && (await stampIn(out));
  if (held && held.plan.task !== "external")
    throw new InputError(`${out} holds a run that was not made from Python. Choose another out.`);
}

const stemOf = (name: string): string => name.replaceAll(/[^\w-]/g, "").slice(0, 60) || "play";

/** A folder that holds no run. One that `out` held moves into `out`/earlier/, unless it is to be overwritten. */
export async function newFolder(
  plan: ExternalPlan,
  { out, name, overwrite }: Destination,
  note: (text: string) => void,
): Promise<string> {
  if (out === null) return numbered("runs", `${stemOf(name)}-${hashOfPlan(plan).slice(0, 8)}`);
  if (!(await stampIn(out))) return out;
  await withLock(out, async () => {
    const aside = !overwrite && (await numbered(join(out, "earlier"), "run"));
    for (const path of RUN_FILES.filter((file) => existsSync(join(out, file))))
      await (aside ? rename(join(out, path), join(aside, path)) : rm(join(out, path), { recursive: true }));
    if (aside) note(`The run that was in ${out} is now in ${aside}.`);
  });
  return out;
}

/** Makes the first of NAME, NAME-2 and so on that is free. Two processes never get the same. */
async function numbered(parent: string, name: string): Promise<string> {
  await about(parent, () => mkdir(parent, { recursive: true }));
  for (let count = 1; ; count++) {
    const folder = join(parent, count === 1 ? name : `${name}-${count}`);
    if (await mkdir(folder, { recursive: true })) return folder;
  }
}

/** The unfinished run that this very call began. A named `out` that holds another one is refused. */
export async function unfinishedRun(
  fresh: ExternalPlan,
  surveyed: Surveyed,
  { out, name }: Destination,
): Promise<{ folder: string; plan: ExternalPlan; version: string; work: ExternalWork } | undefined> {
  const names = out === null ? await readdir("runs").catch(() => []) : [];
  const folders =
    out === null
      ? names.filter((own) => own.startsWith(`${stemOf(name)}-`)).map((own) => join("runs", own))
      : [out];
  const newestFirst = new Intl.Collator("en", { numeric: true });
  for (const folder of folders.sort((a, b) => newestFirst.compare(b, a))) {
    const stamp = !existsSync(join(folder, "summary.json")) && (await stampIn(folder).catch(() => undefined));
    if (!stamp || !("systems" in stamp.plan)) continue;
    const { plan: held, version } = stamp;
    const field = planDifference(asBegunEarlier(held, surveyed) ?? fresh, held);
    const work = !field && new ExternalWork(held, surveyed);
    if (work && (await playsAsBefore(folder, held, work))) return { folder, plan: held, version, work };
    if (out === null) continue;
    const other =
      field && field !== "systems"
        ? `of other arguments, which differ in "${field}"`
        : "of another play: the same seeds now give other episodes";
    throw new InputError(
      `${out} holds an unfinished run ${other}. Leave out resume=True to start a new one.`,
    );
  }
  return undefined;
}

/** A plan knows a team by its clean episodes, and so misses an edit that shows only under attack. */
async function playsAsBefore(folder: string, plan: ExternalPlan, work: ExternalWork): Promise<boolean> {
  for (const unit of externalUnits(plan)) {
    if (unit.kind !== "play" || unit.first > 0 || plan.systems[unit.team - 1] === VARIES) continue;
    // A search would have to be made again. A unit that is missing or damaged will be.
    const stored =
      unit.condition.attack !== "search" &&
      (await readUnit(folderFiles(folder), plan, unit.key).catch(() => undefined));
    if (stored && !work.playsAsBefore(unit, stored.data)) return false;
  }
  return true;
}
