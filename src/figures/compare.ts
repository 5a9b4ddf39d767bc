import type { Row } from "../stats/rows.ts";
import type { Chart, Linker } from "./chart.ts";
import { type Estimate, estimatePlot, marksNote } from "./estimates.ts";
import { dashNote } from "./format.ts";
import { capitalised, measureLabel, rowLabel } from "./labels.ts";
import { counterparts, type Pairing, pairedDifference } from "./pairing.ts";
import { groupBy, idOf } from "./rows.ts";

export interface ComparedRun {
  name: string;
  /** Of the one measure that is compared. */
  rows: Row[];
  link?: Linker;
}

/** Each later run against the first, where they share seeds. */
export function pairedDifferences(
  [first, ...others]: ComparedRun[],
  pairing: Pairing = counterparts,
): Estimate[] {
  const pairs = others.flatMap(({ name, rows, link }) =>
    pairing(rows, first.rows).flatMap(([row, reference]) => {
      const group =
        idOf(row) === idOf(reference) ? rowLabel(row) : `${rowLabel(row)} minus ${rowLabel(reference)}`;
      const difference = pairedDifference(row, reference);
      return difference.n > 0
        ? { label: `${name} (${difference.n} paired)`, group, row: difference, link }
        : [];
    }),
  );
  return byGroup(pairs);
}

/** Conditions that most runs hold come first. */
function byGroup(estimates: Estimate[]): Estimate[] {
  return [...groupBy(estimates, ({ group = "" }) => group).values()]
    .sort((a, b) => b.length - a.length)
    .flat();
}

function valuesOf(estimates: Estimate[]): number[] {
  return estimates.flatMap(({ row }) => [
    Math.min(row.mean ?? 0, ...row.perTeam),
    Math.max(row.mean ?? 0, ...row.perTeam),
  ]);
}

export function comparisonFigure(runs: ComparedRun[], measure: string): Chart {
  const estimates = byGroup(
    runs.flatMap(({ name, rows, link }) =>
      rows.map((row) => ({ label: name, group: capitalised(rowLabel(row)), row, link })),
    ),
  );
  const shown = estimates.map(({ row }) => row);
  const values = valuesOf(estimates);
  const domain: [number, number] = [Math.min(0, ...values), Math.max(1, ...values)];
  return {
    name: `compare-${measure}`,
    title: `${measureLabel(measure)} by run`,
    caption: `${marksNote(shown, "interval")}${dashNote(shown)}`,
    plot: (width) => estimatePlot(estimates, { axis: measureLabel(measure), domain, headed: true }, width),
  };
}

export function differenceFigure(differences: Estimate[], measure: string, reference: string): Chart {
  const ends = differences.flatMap(({ row }) => [row.low ?? 0, row.high ?? 0]);
  const reach = 1.1 * Math.max(0.02, ...[...valuesOf(differences), ...ends].map(Math.abs));
  const rule = { value: 0, label: "No difference" };
  return {
    name: `compare-${measure}-paired`,
    title: `Paired differences from the reference, “${reference}”`,
    caption:
      "Each coloured mark is one seed that both runs share. Under them is the mean difference with its 95% t interval.",
    plot: (width) =>
      estimatePlot(
        differences,
        { axis: `${measureLabel(measure)}: difference`, domain: [-reach, reach], rule, headed: true },
        width,
      ),
  };
}
