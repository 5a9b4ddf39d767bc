import { REPLAYS } from "../tasks/study/protocol.ts";
import type { Plan } from "../tasks/tasks.ts";
import type { RowKeys, Summary } from "../tasks/summary.ts";
import { aurocFigure, withPooling } from "./auroc.ts";
import type { Chart } from "./chart.ts";
import { failuresFigure } from "./failures.ts";
import { frontierFigure } from "./frontier.ts";
import { svgText } from "./headless.ts";
import { leaderboardFigure, leaderboardOf } from "./leaderboard.ts";
import { replicationMarkdown, replications } from "./replication.ts";
import { groupBy, rowsOf } from "./rows.ts";
import { rocFigure, scoreFigure } from "./scores.ts";
import { MOST_LANES, successFigure } from "./success.ts";
import { sweepFigures } from "./sweeps.ts";
import { trainingFigure } from "./training.ts";
import { accuracyFigure } from "./two-bit.ts";

/** The figures of a summary that stand on their own, with no switch to turn. */
export function reportFigures({ plan, rows, scoreCurves, trainingCurves }: Summary<Plan>): Chart[] {
  const isReplay = ({ attack = "", loss, jitter }: RowKeys): boolean =>
    REPLAYS.includes(attack) && !loss && !jitter;
  const replays = rows.some(isReplay) ? rows.filter(isReplay) : rows;
  const conditions = rowsOf(rows, "success").length;
  const aurocs = rowsOf(replays, "auroc");
  const board = leaderboardOf(rows);
  const byMonitor = groupBy(withPooling(scoreCurves), ({ monitor }) => String(monitor));
  const poolings = aurocs.some(({ pooling }) => pooling) ? ["min"] : [];
  return [
    conditions > 0 && successFigure(conditions > MOST_LANES ? replays : rows),
    plan.task === "two-bit" && accuracyFigure(rows),
    plan.task === "beacon" && trainingCurves.length > 0 && trainingFigure(trainingCurves, plan),
    aurocs.length > 0 &&
      [undefined, ...poolings].map((pooling) => aurocFigure(aurocs, { pooling, task: plan.task })),
    [...byMonitor.values()].flatMap((curves) => [rocFigure(curves), scoreFigure(curves)]),
    rowsOf(replays, "silent-failure").length > 0 && failuresFigure(replays),
    board && [leaderboardFigure(board, "success"), leaderboardFigure(board, "silent"), frontierFigure(board)],
    ["success", "silent-failure", "false-alarm"].flatMap((measure) => sweepFigures(rows, measure)),
  ].flatMap((charts) => charts || []);
}

/** The text of each file that goes beside a summary.json, by name. */
export function reportFiles(summary: Summary<Plan>): Map<string, string> {
  const note = summary.departures.length > 0 ? " Exploratory: not the preregistered study." : "";
  const files = new Map(
    reportFigures(summary).map((chart) => [
      `${chart.name.replaceAll(/[^\w-]/g, "-")}.svg`,
      svgText({ ...chart, caption: chart.caption + note }),
    ]),
  );
  if (replications(summary).length > 0) files.set("replication.md", replicationMarkdown(summary));
  return files;
}
