import { conditionLabel } from "../beacon/labels.ts";
import { publishedFor } from "../lab/published.ts";
import type { Row } from "../study/summary.ts";
import type { Chart, Linker } from "./chart.ts";
import { estimatePlot } from "./estimates.ts";
import { capitalised, teamsLabel } from "./labels.ts";
import { findRow, groupBy, rowsOf } from "./rows.ts";

export interface FigureOptions {
  /** The shipped run's rows, drawn underneath. */
  baseline?: Row[];
  link?: Linker;
}

/** Past this many conditions, success is best shown a few attacks at a time. */
export const MOST_LANES = 24;

/** Beacon success for each condition in `rows`. */
export function successFigure(rows: Row[], { baseline = [], link }: FigureOptions = {}): Chart {
  const shown = [...groupBy(rowsOf(rows, "success"), teamsLabel).values()].flat();
  const estimates = shown.map((row) => ({
    label: conditionLabel(row),
    group: capitalised(teamsLabel(row)),
    row,
    shipped: findRow(baseline, "success", row),
    published: publishedFor(row, "beacon")?.mean,
    link,
  }));
  // Beacon has no chance level: what a listener does with no message at all takes its place.
  const training = shown.at(0)?.training;
  const silence = findRow([...baseline, ...rows], "success", {
    training,
    attack: "silence",
    defense: "none",
    fallback: "zero",
  });
  const rule = silence && { value: silence.mean, label: `No messages (${training} teams)` };
  return {
    name: "success",
    title: "Success by condition",
    caption: "Each coloured mark is one team. Under them is the mean over teams with its 95% interval.",
    plot: (width) =>
      estimatePlot(estimates, { axis: "Share of episodes that end in a catch", domain: [0, 1], rule }, width),
  };
}
