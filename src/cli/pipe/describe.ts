import { rowsOf } from "../../figures/rows.ts";
import { readSummary } from "../../runs/store/read-units.ts";
import type { Summary } from "../../tasks/summary.ts";
import { type Plan, taskOf } from "../../tasks/tasks.ts";
import { about } from "../files.ts";
import { report, tableOf } from "../report.ts";
import { openRun } from "../saved-run.ts";
import type { Pipe } from "./frames.ts";

/** What the command line prints of a run, with its harms, gains, monitors and warnings, and what it departs in. */
export function description(summary: Summary<Plan>): string {
  const { keys, measures } = taskOf(summary.plan);
  const differences = measures[0] === "return" ? ["return-harm", "return-gain"] : ["harm", "defense-gain"];
  // Unwarned failures mean nothing without the false alarms that they cost.
  const warnings =
    rowsOf(summary.rows, "unwarned-failure").length > 0 ? ["unwarned-failure", "false-alarm"] : [];
  const tables = [...differences, "auroc", ...warnings].flatMap((measure) => {
    const rows = rowsOf(summary.rows, measure).filter(({ pooling }) => !pooling);
    return rows.length > 0
      ? [...tableOf(rows, keys, ["attack", measure === "auroc" ? "monitor" : "defense"]), ""]
      : [];
  });
  const own = taskOf(summary.plan).departures(summary.plan);
  return report(summary, [...tables, ...summary.departures.filter((sentence) => !own.includes(sentence))]);
}

async function storedSummary(folder: string): Promise<Summary<Plan>> {
  const { files, plan } = await openRun(folder);
  return about(folder, () => readSummary(files, plan));
}

export async function describe(pipe: Pipe, { folder }: { folder: string }): Promise<void> {
  pipe.tell({ description: description(await storedSummary(folder)) });
}

/** A run's main figures, as SVG. */
export async function draw(pipe: Pipe, { folder }: { folder: string }): Promise<void> {
  const [{ reportFigures }, { svgText }, { backdropOf }] = await Promise.all([
    import("../../figures/report.ts"),
    import("../../figures/headless.ts"),
    import("../../tasks/backdrop.ts"),
  ]);
  const summary = await storedSummary(folder);
  const charts = reportFigures(summary, backdropOf(summary));
  pipe.tell({
    figures: charts
      .filter(({ name }) => ["success", "return", "auroc", "failures"].includes(name))
      .map(svgText),
  });
}
