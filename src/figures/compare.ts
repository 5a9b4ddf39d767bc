import { mean } from "../stats/describe.ts";
import { tInterval } from "../stats/interval.ts";
import type { Row } from "../tasks/summary.ts";
import type { Chart, Linker } from "./chart.ts";
import { type Estimate, estimatePlot } from "./estimates.ts";
import { capitalised, measureLabel, rowLabel } from "./labels.ts";
import { findRow, groupBy, idOf } from "./rows.ts";

export interface ComparedRun {
  name: string;
  task: string;
  /** Of the one measure that is compared. */
  rows: Row[];
  link?: Linker;
}

const LEVEL = 0.95;

/** `row` minus `reference`, team by team, over the seeds that both analysed. */
export function pairedDifference(row: Row, reference: Row): Row {
  const theirs = new Map(reference.teams.map((team, place) => [team, reference.perTeam[place]]));
  const pairs = row.teams.flatMap((team, place) => {
    const other = theirs.get(team);
    return other === undefined ? [] : { team, difference: row.perTeam[place] - other };
  });
  const perTeam = pairs.map(({ difference }) => difference);
  const interval = tInterval(perTeam, LEVEL);
  return {
    ...row,
    mean: pairs.length > 0 ? mean(perTeam) : null,
    low: interval?.low ?? null,
    high: interval?.high ?? null,
    level: LEVEL,
    n: pairs.length,
    perTeam,
    teams: pairs.map(({ team }) => team),
    excluded: undefined,
    verdict: undefined,
  };
}

/** The reference's row for the same condition; failing that, its only row for that attack, or its only row. */
function counterpart(row: Row, references: Row[]): Row | undefined {
  const only = (rows: Row[]): Row | undefined => (rows.length === 1 ? rows[0] : undefined);
  const alike = references.filter(({ attack, monitor }) => attack === row.attack && monitor === row.monitor);
  return findRow(references, row.measure, row) ?? only(alike) ?? only(references);
}

/** Each later run against the first, where they share seeds. */
export function pairedDifferences([first, ...others]: ComparedRun[]): Estimate[] {
  const pairs = others
    .filter(({ task }) => task === first.task)
    .flatMap(({ name, rows, link }) => {
      // Where a run repeats some of the first run's conditions, those are the comparison.
      const repeated = rows.filter((row) => findRow(first.rows, row.measure, row));
      return (repeated.length > 0 ? repeated : rows).flatMap((row) => {
        const reference = counterpart(row, first.rows);
        if (!reference) return [];
        const group =
          idOf(row) === idOf(reference) ? rowLabel(row) : `${rowLabel(row)} minus ${rowLabel(reference)}`;
        const difference = pairedDifference(row, reference);
        return difference.n > 0
          ? { label: `${name} (${difference.n} paired)`, group, row: difference, link }
          : [];
      });
    });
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
  const values = valuesOf(estimates);
  const domain: [number, number] = [Math.min(0, ...values), Math.max(1, ...values)];
  return {
    name: `compare-${measure}`,
    title: `${measureLabel(measure)} by run`,
    caption: "Each coloured mark is one team. Under them is the mean over teams with its interval.",
    plot: (width) => estimatePlot(estimates, { axis: measureLabel(measure), domain, headed: true }, width),
  };
}

export function differenceFigure(differences: Estimate[], measure: string, reference: string): Chart {
  const ends = differences.flatMap(({ row }) => [row.low ?? 0, row.high ?? 0]);
  const reach = 1.1 * Math.max(0.02, ...[...valuesOf(differences), ...ends].map(Math.abs));
  const rule = { value: 0, label: "No difference" };
  return {
    name: `compare-${measure}-paired`,
    title: `Paired differences from “${reference}”`,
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
