import { rm } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../core/input-error.ts";
import { hashOfPlan } from "../../runs/run-store.ts";
import { planDifference, readStamp, readUnit } from "../../runs/store/run-folder.ts";
import type { ExternalEvaluator } from "../../tasks/external/evaluator.ts";
import { type ExternalPlan, VARIES } from "../../tasks/external/plan.ts";
import { externalUnits } from "../../tasks/external/units.ts";
import { playsAsBefore } from "../../tasks/external/work.ts";
import { about, folderFiles } from "../files.ts";
import { withLock } from "../lock.ts";

export interface Destination {
  /** Without it, a folder under runs/ that is named after `name` and the plan. */
  out: string | null;
  name: string;
  overwrite: boolean;
}

/** The stamp goes last, so that a stop on the way leaves a folder that is still known for a run. */
const RUN_FILES = ["summary.json", "trials.jsonl", "units", "plan.json", "run.json"];

/** A folder that is new, or that holds this very run so far. */
export async function folderFor(
  plan: ExternalPlan,
  evaluators: ExternalEvaluator[],
  { out, name, overwrite }: Destination,
): Promise<string> {
  const stem = join(
    "runs",
    `${name.replaceAll(/[^\w-]/g, "").slice(0, 60) || "play"}-${hashOfPlan(plan).slice(0, 8)}`,
  );
  for (let count = 1; ; count++) {
    const folder = out ?? (count === 1 ? stem : `${stem}-${count}`);
    const held = (await about(folder, () => readStamp(folderFiles(folder))))?.plan;
    if (!held) return folder;
    if (held.task !== plan.task)
      throw new InputError(`${folder} holds a run that was not made from Python. Choose another out.`);
    if (overwrite) {
      await withLock(folder, async () => {
        for (const path of RUN_FILES) await rm(join(folder, path), { recursive: true, force: true });
      });
      return folder;
    }
    const other = differenceIn(planDifference(plan, held)) ?? (await otherPlay(folder, plan, evaluators));
    if (!other) return folder;
    if (out !== null)
      throw new InputError(`${folder} holds ${other}. Choose another out, or pass overwrite=True.`);
  }
}

const ANOTHER_PLAY = "the results of another play: the same seeds now give other episodes";

function differenceIn(field?: string): string | undefined {
  return field && (field === "systems" ? ANOTHER_PLAY : `another plan, which differs in "${field}"`);
}

/** A plan knows a team by its clean episodes, and so misses an edit that shows only under attack. */
async function otherPlay(
  folder: string,
  plan: ExternalPlan,
  evaluators: ExternalEvaluator[],
): Promise<string | undefined> {
  const files = folderFiles(folder);
  if (plan.systems.includes(VARIES)) {
    return files.has("summary.json")
      ? "a finished run, and play does not repeat, so nothing shows that it is this play's"
      : undefined;
  }
  for (const unit of externalUnits(plan)) {
    if (unit.kind !== "play" || unit.first > 0) continue;
    // One that is missing or damaged will be made again.
    const stored = await readUnit(files, plan, unit.key).catch(() => undefined);
    if (stored && !playsAsBefore(evaluators[unit.team - 1], unit, stored.data)) return ANOTHER_PLAY;
    evaluators[unit.team - 2]?.forget();
  }
  return undefined;
}
