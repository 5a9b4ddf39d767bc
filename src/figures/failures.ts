import { rect, ruleY } from "@observablehq/plot";
import type { Row } from "../stats/rows.ts";
import type { Chart, FigureOptions } from "./chart.ts";
import { attackColor, INK, MUTED } from "./colors.ts";
import { dashNote, formatEstimate, formatNumber } from "./format.ts";
import { defenseLabel, join, linkLabel, monitorLabel, subjectLabels } from "./labels.ts";
import { band, lanePlot } from "./lanes.ts";
import { findRow, groupBy, rowsOf } from "./rows.ts";

interface FailuresOptions extends FigureOptions {
  /** Which conditions get a lane. */
  shows?: (row: Row) => boolean;
}

/** The failed share of each condition, split by whether its alarm was raised. */
export function failuresFigure(rows: Row[], { link, shows = () => true }: FailuresOptions = {}): Chart {
  const shown = rowsOf(rows, "silent-failure").filter(shows);
  const notes = [
    shown.some(({ monitor }) => monitor) && " In a monitor's lane, that monitor alone is the alarm.",
    rows.some(({ monitor }) => monitor) &&
      shown.some(({ defense }) => defense !== "none") &&
      " The run's monitors did not watch the defended episodes: one counts there only as the condition's own alarm or gate.",
    dashNote(shown),
  ];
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
        value:
          row.mean === null ? formatEstimate(row) : `${formatNumber(row.mean)} of ${formatNumber(failed)}`,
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
    caption: `A whole bar is the share of episodes that fail. In its solid part the condition's own alarm was not raised; the line is that part's 95% interval.${notes.filter(Boolean).join("")}`,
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
