import type { Publication, Row, RowKeys, ScoreCurve, TrainingCurve } from "../stats/rows.ts";
import { REPLAYS } from "../tasks/study/protocol.ts";
import { aurocFigure, withPooling } from "./auroc.ts";
import type { Chart } from "./chart.ts";
import { failuresFigure } from "./failures.ts";
import { frontierFigure } from "./frontier.ts";
import { svgText } from "./headless.ts";
import { leaderboardFigure, leaderboardOf } from "./leaderboard.ts";
import { replicationMarkdown } from "./replication.ts";
import { groupBy, rowsOf } from "./rows.ts";
import { rocFigure, scoreFigure } from "./scores.ts";
import { MOST_LANES, successFigure } from "./success.ts";
import { sweepFigures } from "./sweeps.ts";
import { trainingFigure } from "./training.ts";
import { accuracyFigure } from "./two-bit.ts";

interface Results {
  rows: Row[];
  scoreCurves: ScoreCurve[];
  trainingCurves: TrainingCurve[];
  departures: string[];
}

/** The figures of a summary that stand on their own, with no switch to turn. */
export function reportFigures(
  { rows, scoreCurves, trainingCurves }: Results,
  published?: Publication,
): Chart[] {
  const isReplay = ({ attack = "", loss, jitter }: RowKeys): boolean =>
    REPLAYS.includes(attack) && !loss && !jitter;
  const replays = rows.some(isReplay) ? rows.filter(isReplay) : rows;
  const conditions = rowsOf(rows, "success").length;
  const aurocs = rowsOf(replays, "auroc");
  const board = leaderboardOf(rows);
  const byMonitor = groupBy(withPooling(scoreCurves), ({ monitor }) => String(monitor));
  const poolings = aurocs.some(({ pooling }) => pooling) ? ["min"] : [];
  return [
    conditions > 0 && successFigure(conditions > MOST_LANES ? replays : rows, { published }),
    rowsOf(rows, "accuracy").length > 0 && accuracyFigure(rows, { published }),
    trainingCurves.length > 0 && trainingFigure(trainingCurves),
    aurocs.length > 0 &&
      [undefined, ...poolings].map((pooling) => aurocFigure(aurocs, { pooling, published })),
    [...byMonitor.values()].flatMap((curves) => [rocFigure(curves), scoreFigure(curves)]),
    rowsOf(replays, "silent-failure").length > 0 && failuresFigure(replays),
    board && [leaderboardFigure(board, "success"), leaderboardFigure(board, "silent"), frontierFigure(board)],
    ["success", "silent-failure", "false-alarm"].flatMap((measure) => sweepFigures(rows, measure)),
  ].flatMap((charts) => charts || []);
}

/** The text of each file that goes beside a summary.json, by name. */
export function reportFiles(summary: Results, published?: Publication): Map<string, string> {
  const note = summary.departures.length > 0 ? " Exploratory: not the preregistered study." : "";
  const files = new Map(
    reportFigures(summary, published).map((chart) => [
      `${chart.name.replaceAll(/[^\w-]/g, "-")}.svg`,
      svgText({ ...chart, caption: chart.caption + note }),
    ]),
  );
  if (published?.rows.length)
    files.set("replication.md", replicationMarkdown(summary.rows, published, summary.departures));
  return files;
}
