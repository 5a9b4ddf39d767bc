import { conditionLabel } from "../evaluation/labels.ts";
import type { Row } from "../stats/rows.ts";
import type { Chart, FigureOptions } from "./chart.ts";
import { estimateOf, estimatePlot } from "./estimates.ts";
import { teamsLabel } from "./labels.ts";
import { groupBy, rowsOf } from "./rows.ts";

const INTERVAL = "with a 95% bootstrap interval";

/** A receiver's accuracy for each condition in `rows`. */
export function accuracyFigure(rows: Row[], options: FigureOptions = {}): Chart {
  // A sweep over layers has many arms of one row, which share a heading.
  const estimates = [...groupBy(rowsOf(rows, "accuracy"), teamsLabel)].flatMap(([arm, members]) =>
    members.map((row) => ({
      ...(row.layers && members.length === 1
        ? { label: arm, group: conditionLabel(row) }
        : { label: conditionLabel(row), group: arm }),
      ...estimateOf(row, options),
    })),
  );
  const rule = { value: options.chance ?? null, label: "Chance" };
  return {
    name: "accuracy",
    title: "Accuracy by condition",
    caption: `How often the receiver's likeliest answer is the right one, ${INTERVAL}.`,
    plot: (width) =>
      estimatePlot(
        estimates,
        { axis: "Share of rows answered rightly", domain: [0, 1], rule, headed: true },
        width,
      ),
  };
}

export function replaySuccessFigure(rows: Row[], options: FigureOptions = {}): Chart {
  const { chance } = options;
  const estimates = rowsOf(rows, "replay-success").map((row) => ({
    label: conditionLabel(row),
    group: teamsLabel(row),
    // A foreign report does not name the thing asked about, so either of its two places counts.
    rule: chance && (row.attack === "foreign" ? 2 : 1) * chance,
    ...estimateOf(row, options),
  }));
  return {
    name: "replay-success",
    title: "Replay success",
    caption: `How often the answer is the replayed report's, ${INTERVAL}: its place for the thing under stale replay, and either of its two places under foreign replay. A replay that the MAC rejects still agrees by chance.`,
    plot: (width) =>
      estimatePlot(
        estimates,
        {
          axis: "Share of rows answered as replayed",
          domain: [0, 1],
          rule: { value: null, label: "Chance" },
          headed: true,
        },
        width,
      ),
  };
}

/** The figures of a language task's answers, or none. */
export function answerFigures(rows: Row[], options: FigureOptions = {}): Chart[] {
  return [
    rowsOf(rows, "accuracy").length > 0 && accuracyFigure(rows, options),
    rowsOf(rows, "replay-success").length > 0 && replaySuccessFigure(rows, options),
  ].filter((chart) => chart !== false);
}
