import { rect, ruleY } from "@observablehq/plot";
import { isAwaited, type Row } from "../tasks/summary.ts";
import type { Chart } from "./chart.ts";
import { attackColor, INK, MUTED } from "./colors.ts";
import { AWAITED, formatNumber } from "./format.ts";
import { defenseLabel, join, linkLabel, monitorLabel, subjectLabels } from "./labels.ts";
import { band, lanePlot } from "./lanes.ts";
import { findRow, groupBy, rowsOf } from "./rows.ts";
import type { FigureOptions } from "./success.ts";

/** The failed share of each condition, split by whether anything raised an alarm. */
export function failuresFigure(rows: Row[], { link }: FigureOptions = {}): Chart {
  const shown = rowsOf(rows, "silent-failure");
  const lanes = [...groupBy(shown, subjectLabels(shown))].flatMap(([group, members]) =>
    members.map((row) => {
      const condition = { ...row, monitor: undefined };
      const success =
        (findRow(rows, "success", condition) ?? findRow(rows, "accuracy", condition))?.mean ?? null;
      // Rounding must not show a declared failure where nothing can declare, nor a whole below its part.
      const isUnwatched = row.defense === "none" && !row.alarm && !row.monitor;
      const failed = success === null ? null : isUnwatched ? row.mean : Math.max(1 - success, row.mean ?? 0);
      return {
        label: join([row.monitor ? `Monitor: ${monitorLabel(row)}` : defenseLabel(row), linkLabel(row)]),
        group,
        value: isAwaited(row) ? AWAITED : `${formatNumber(row.mean)} of ${formatNumber(failed)}`,
        href: link?.(row),
        color: attackColor(row.attack ?? ""),
        silent: row.mean,
        low: row.low,
        high: row.high,
        failed,
      };
    }),
  );
  return {
    name: "failures",
    title: "Silent against declared failures",
    caption:
      "A whole bar is the share of episodes that fail. In its solid part nothing raised an alarm; the line is that part's 95% interval.",
    plot: (width) =>
      lanePlot(
        lanes,
        {
          axis: "Share of episodes",
          domain: [0, 1],
          key: [
            { label: "Silent failure", color: MUTED, symbol: "square" },
            { label: "Declared failure", color: MUTED, symbol: "square", hollow: true },
          ],
          widestValue: "0.000 of 0.000",
          headed: true,
        },
        width,
        (placed) => {
          const known = placed.filter(({ silent, failed }) => silent !== null && failed !== null);
          const bar = { ...band(7), x1: 0, fill: "color", pointerEvents: "none" };
          return [
            rect(known, { ...bar, x2: "failed", fillOpacity: 0.1, stroke: "color" }),
            rect(known, { ...bar, x2: "silent" }),
            ruleY(
              known.filter(({ low }) => low !== null),
              { y: "y", x1: "low", x2: "high", stroke: INK, strokeWidth: 1.5, pointerEvents: "none" },
            ),
          ];
        },
      ),
  };
}
