import { conditionLabel } from "../evaluation/labels.ts";
import type { Row } from "../stats/rows.ts";
import type { Chart, FigureOptions } from "./chart.ts";
import { estimateOf, estimatePlot } from "./estimates.ts";
import { teamsLabel } from "./labels.ts";
import { rowsOf } from "./rows.ts";

/** A receiver's accuracy for each condition in `rows`. */
export function accuracyFigure(rows: Row[], options: FigureOptions = {}): Chart {
  const estimates = rowsOf(rows, "accuracy").map((row) => ({
    label: conditionLabel(row),
    group: teamsLabel(row),
    ...estimateOf(row, options),
  }));
  const rule = { value: options.chance ?? null, label: "Chance" };
  return {
    name: "accuracy",
    title: "Accuracy by condition",
    caption:
      "How often the receiver's likeliest letter is the sender's signal, with a 95% bootstrap interval.",
    plot: (width) =>
      estimatePlot(
        estimates,
        { axis: "Share of rows answered rightly", domain: [0, 1], rule, headed: true },
        width,
      ),
  };
}
