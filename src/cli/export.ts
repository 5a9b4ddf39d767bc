import { extname } from "node:path";
import { InputError } from "../core/input-error.ts";
import { jsonText, summaryCsv, trialsStream } from "../runs/store/exports.ts";
import { requireUnits } from "../runs/store/read-units.ts";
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
  await about(path, async () => requireUnits(run.files, run.plan));
  const { store, summary } = await checkedUnits(run);
  const contents = {
    ".zip": () => zipStream(run.plan, store, run.stamp?.shard),
    ".jsonl": () => trialsStream(run.plan, store),
    ".csv": () => summaryCsv(summary.rows),
    ".json": () => jsonText(summary),
  };
  await writeWhole(out, contents[kind]());
  tell(`Wrote ${out}${summary.digest === null ? ", which holds only the finished part of the plan" : ""}.`);
}
