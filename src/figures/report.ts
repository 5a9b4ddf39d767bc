import type { Row, RowKeys, ScoreCurve, TrainingCurve } from "../stats/rows.ts";
import { REPLAYS } from "../channel/condition.ts";
import { answerFigures } from "./accuracy.ts";
import { aurocFigure, withPooling } from "./auroc.ts";
import type { Chart, FigureOptions } from "./chart.ts";
import { failuresFigure } from "./failures.ts";
import { frontierFigure } from "./frontier.ts";
import { leaderboardFigure, leaderboardOf } from "./leaderboard.ts";
import { groupBy, rowsOf } from "./rows.ts";
import { rocFigure, scoreFigure } from "./scores.ts";
import { MOST_LANES, outcomeMeasure, successFigure } from "./success.ts";
import { sweepFigures } from "./sweeps.ts";
import { type TrainingPlan, trainingFigure } from "./training.ts";
import { warningFigure } from "./worst-case.ts";

export interface Results {
  plan?: TrainingPlan & { warnWithin?: number };
  rows: Row[];
  scoreCurves: ScoreCurve[];
  trainingCurves: TrainingCurve[];
  departures: string[];
}

/** The figures of a summary that stand on their own, with no switch to turn. */
export function reportFigures(
  { plan, rows, scoreCurves, trainingCurves }: Results,
  options: FigureOptions = {},
): Chart[] {
  const isReplay = ({ attack = "", loss, jitter }: RowKeys): boolean =>
    REPLAYS.includes(attack) && !loss && !jitter;
  const replays = rows.some(isReplay) ? rows.filter(isReplay) : rows;
  const conditions = rowsOf(rows, outcomeMeasure(rows)).length;
  const aurocs = rowsOf(replays, "auroc");
  const board = leaderboardOf(rows);
  const byMonitor = groupBy(withPooling(scoreCurves), ({ monitor }) => String(monitor));
  const poolings = aurocs.some(({ pooling }) => pooling) ? ["min"] : [];
  return [
    conditions > 0 && successFigure(conditions > MOST_LANES ? replays : rows, options),
    answerFigures(rows, options),
    trainingCurves.length > 0 && trainingFigure(trainingCurves, plan),
    aurocs.length > 0 &&
      [undefined, ...poolings].map((pooling) => aurocFigure(aurocs, { ...options, pooling })),
    [...byMonitor.values()].flatMap((curves) => [rocFigure(curves), scoreFigure(curves)]),
    rowsOf(replays, "silent-failure").length > 0 && failuresFigure(replays),
    board?.standings[0].matches[0].unwarned && leaderboardFigure(board, "unwarned"),
    warningFigure(rows, { ...options, warnWithin: plan?.warnWithin }),
    board && [leaderboardFigure(board, "success"), leaderboardFigure(board, "silent"), frontierFigure(board)],
    ["success", "accuracy", "replay-success", "silent-failure", "false-alarm"].flatMap((measure) =>
      sweepFigures(rows, measure, options),
    ),
  ].flatMap((charts) => charts || []);
}
