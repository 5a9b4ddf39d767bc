import { extname } from "node:path";
import { InputError } from "../core/input-error.ts";
import { jsonText, summaryCsv, trialsStream } from "../runs/store/exports.ts";
import { hasUnits, readSummary, requireUnits } from "../runs/store/read-units.ts";
import { zipStream } from "../runs/store/zip.ts";
import { about, writeWhole } from "./files.ts";
import { tell } from "./progress.ts";
import { checkedUnits, openRun } from "./saved-run.ts";

const KINDS = [".zip", ".jsonl", ".csv", ".json"] as const;

/** Writes one of the page's four exports of a run, chosen by the ending of `out`. */
export async function exportRun(path: string, out: string): Promise<void> {
  const kind = KINDS.find((ending) => ending === extname(out).toLowerCase());
  if (!kind) throw new InputError(`--out must end in one of ${KINDS.join(", ")}.`);
  const run = await openRun(path);
  const { files, plan, stamp } = run;
  if (!stamp && !hasUnits(files, plan) && files.has("summary.json")) {
    if (kind !== ".csv" && kind !== ".json") {
      throw new InputError(`${path} holds a summary but no units/, so it exports only as .csv or .json.`);
    }
    const summary = await about(path, () => readSummary(files, plan));
    await writeWhole(out, kind === ".csv" ? summaryCsv(summary.rows) : jsonText(summary));
    return tell(`Wrote ${out} from summary.json, with no units/ to check it against.`);
  }
  await about(path, async () => requireUnits(files, plan, stamp?.shard));
  const { store, summary } = await checkedUnits(run);
  const contents = {
    ".zip": () => zipStream(plan, store, stamp),
    ".jsonl": () => trialsStream(plan, store),
    ".csv": () => summaryCsv(summary.rows),
    ".json": () => jsonText(summary),
  };
  await writeWhole(out, contents[kind]());
  tell(`Wrote ${out}${summary.digest === null ? ", which holds only the finished part of the plan" : ""}.`);
}
