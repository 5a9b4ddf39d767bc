import { constants, existsSync, openAsBlob } from "node:fs";
import { access, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { auditFiles } from "../tasks/audit/audit.ts";
import { checkLimit, LIMITS } from "../tasks/audit/read/limits.ts";
import type { LogFile } from "../tasks/audit/read/read.ts";
import { scoresCsv } from "../tasks/audit/scores-csv.ts";
import type { AuditSummary } from "../tasks/audit/summary.ts";
import { answersOf, auditAnswer } from "../tasks/audit/words.ts";
import type { Pooling } from "../detection/pooling.ts";
import { detectionFigures, monitorFigures } from "../figures/audit.ts";
import { formatEstimate } from "../figures/format.ts";
import { svgText } from "../figures/headless.ts";
import { InputError } from "../core/input-error.ts";
import { jsonText } from "../runs/store/exports.ts";
import { trafficLabel, wireMonitorLabel } from "../evaluation/labels.ts";
import { about, explain, writeWhole } from "./files.ts";
import type { Reporter } from "./progress.ts";

export interface AuditOptions {
  benign: string;
  suspect?: string;
  out: string;
  pooling?: Pooling;
  seed: number;
}

/** Audits the logs, writes the results to `out`, and returns the report to print. */
export async function audit(
  { benign, suspect, out, pooling, seed }: AuditOptions,
  progress?: Reporter,
): Promise<string> {
  const files = {
    benign: await openLog(benign),
    suspect: suspect === undefined ? null : await openLog(suspect),
  };
  await checkFolder(out);
  const result = await auditFiles(files, { pooling: pooling ?? null, seed }, (state) =>
    progress?.onProgress({ ...state, secondsLeft: null, active: [] }),
  );
  const { summary } = result;
  // First, since it marks the folder as an audit's.
  await writeWhole(join(out, "summary.json"), jsonText(summary));
  await writeWhole(join(out, "scores.csv"), scoresCsv(result).stream());
  const monitors = Object.keys(summary.thresholds);
  for (const chart of [
    ...detectionFigures(summary),
    ...monitors.flatMap((name) => monitorFigures(summary, name)),
  ]) {
    await writeWhole(join(out, "figures", `${chart.name}.svg`), svgText(chart));
  }
  return reportOf(summary);
}

async function openLog(path: string): Promise<LogFile> {
  const facts = await stat(path).catch(explain("read", path));
  if (!facts.isFile()) throw new InputError(`${path} is not a file. A log cannot be a folder or a pipe.`);
  // A Blob's size wraps round at 4 GiB in Node 20, and its errors do not say what went wrong.
  await about(path, async () => checkLimit(facts.size, LIMITS.textBytes, "bytes"));
  await access(path, constants.R_OK).catch(explain("read", path));
  return { name: path, blob: await openAsBlob(path) };
}

/** An audit replaces only an earlier audit's results, never a run's or the user's own files. */
async function checkFolder(out: string): Promise<void> {
  const names = existsSync(out) ? await readdir(out).catch(explain("write", out)) : [];
  const taken = names.find((name) => ["summary.json", "scores.csv", "figures", "plan.json"].includes(name));
  const earlier = await readFile(join(out, "summary.json"), "utf8").catch(() => "");
  if (taken && !/"task":\s*"audit"/.test(earlier)) {
    throw new InputError(`${out} already holds a ${taken} that is not from an audit. Choose another --out.`);
  }
}

function reportOf(summary: AuditSummary): string {
  const answers = answersOf(summary).map(({ attack, sentence, monitors }) => [
    `${trafficLabel(attack)}: ${sentence}`,
    ...monitors.map(
      ({ auroc, tpr }) =>
        `  ${wireMonitorLabel(auroc.monitor).padEnd(13)} AUROC ${formatEstimate(auroc)}  TPR ${formatEstimate(tpr)}`,
    ),
  ]);
  const warnings = summary.warnings.map(({ message }) => `Warning: ${message}`);
  return [auditAnswer(summary), "", ...answers.flat(), "", ...warnings, ...summary.notes, ""].join("\n");
}
