import { conditionLabel } from "../tasks/closed-loop/labels.ts";
import { publishedFor } from "../tasks/study/published.ts";
import type { Row } from "../tasks/summary.ts";
import type { Chart, Linker } from "./chart.ts";
import { estimatePlot } from "./estimates.ts";
import { capitalised, teamsLabel } from "./labels.ts";
import { findRow, groupBy, rowsOf } from "./rows.ts";

export interface FigureOptions {
  /** The shipped run's rows, drawn underneath. */
  baseline?: Row[];
  link?: Linker;
}

interface SuccessOptions extends FigureOptions {
  /** Adds the baseline's other conditions of the same teams, in grey. */
  inContext?: boolean;
}

/** Past this many conditions, success is best shown a few attacks at a time. */
export const MOST_LANES = 24;

/** Beacon success for each condition in `rows`. */
export function successFigure(rows: Row[], { baseline = [], link, inContext }: SuccessOptions = {}): Chart {
  const groups = groupBy(rowsOf(rows, "success"), teamsLabel);
  const others = rowsOf(inContext ? baseline : [], "success").filter((row) => !findRow(rows, "success", row));
  for (const row of others) groups.get(teamsLabel(row))?.push(row);
  const shown = [...groups.values()].flat();
  // Beacon has no chance level: what the same teams do with no message at all takes its place.
  const silence = ({ training, setting }: Row): number | null | undefined => {
    const keys = { training, setting, attack: "silence", defense: "none", fallback: "zero" };
    return (findRow(rows, "success", keys) ?? findRow(baseline, "success", keys))?.mean;
  };
  const estimates = shown.map((row) => ({
    label: conditionLabel(row),
    group: capitalised(teamsLabel(row)),
    row,
    shipped: findRow(baseline, "success", row),
    published: publishedFor(row, "beacon")?.mean,
    rule: silence(row),
    ...(others.includes(row) ? { shippedOnly: true } : { link }),
  }));
  const rule = estimates.some(({ rule }) => rule !== undefined)
    ? { value: null, label: "No messages" }
    : undefined;
  return {
    name: "success",
    title: "Success by condition",
    caption: "Each coloured mark is one team. Under them is the mean over teams with its 95% interval.",
    plot: (width) =>
      estimatePlot(estimates, { axis: "Share of episodes that end in a catch", domain: [0, 1], rule }, width),
  };
}
