import { conditionLabel } from "../tasks/closed-loop/labels.ts";
import { publishedFor } from "../tasks/study/published.ts";
import { SIGNALS } from "../tasks/two-bit/rows.ts";
import type { Row } from "../tasks/summary.ts";
import type { Chart } from "./chart.ts";
import { estimatePlot } from "./estimates.ts";
import { teamsLabel } from "./labels.ts";
import { findRow, rowsOf } from "./rows.ts";
import type { FigureOptions } from "./success.ts";

/** The two-bit receiver's accuracy for each condition in `rows`. */
export function accuracyFigure(rows: Row[], { baseline = [], link }: FigureOptions = {}): Chart {
  const estimates = rowsOf(rows, "accuracy").map((row) => ({
    label: conditionLabel(row),
    group: teamsLabel(row),
    row,
    shipped: findRow(baseline, "accuracy", row),
    published: publishedFor(row, "two-bit")?.mean,
    link,
  }));
  const rule = { value: 1 / SIGNALS.length, label: "Chance" };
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
