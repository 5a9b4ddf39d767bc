import { mean } from "../stats/describe.ts";
import type { Row } from "../stats/rows.ts";
import { conditionLabel } from "../evaluation/labels.ts";
import type { Chart, FigureOptions } from "./chart.ts";
import { estimateOf, estimatePlot } from "./estimates.ts";
import { dashNote } from "./format.ts";
import { capitalised, teamsLabel } from "./labels.ts";
import { findRow, groupBy, rowsOf } from "./rows.ts";

interface SuccessOptions extends FigureOptions {
  /** Adds the baseline's other conditions of the same training, in grey: if they are many, those of the same attacks. */
  inContext?: boolean;
  /** A seed in the baseline is the same team as here, so its success with no messages is this run's too. */
  sameTeams?: boolean;
}

/** Past this many conditions, success is best shown a few attacks at a time. */
export const MOST_LANES = 24;

/** Success for each condition in `rows`. */
export function successFigure(rows: Row[], options: SuccessOptions = {}): Chart {
  const { baseline = [], inContext, sameTeams, links } = options;
  const groups = groupBy(rowsOf(rows, "success"), teamsLabel);
  const context = rowsOf(inContext ? baseline : [], "success").filter(
    (row) => groups.has(teamsLabel(row)) && !findRow(rows, "success", row),
  );
  const others =
    context.length > MOST_LANES
      ? context.filter((row) => rows.some(({ attack }) => attack === row.attack))
      : context;
  for (const row of others) groups.get(teamsLabel(row))?.push(row);
  const shown = [...groups.values()].flat();
  // A world has no chance level: what the same teams do with no message at all takes its place.
  const silence = ({ training, setting }: Row): number | null | undefined => {
    const keys = { training, setting, attack: "silence", links, defense: "none", fallback: "zero" };
    const own = findRow(rows, "success", keys);
    const shipped = sameTeams ? findRow(baseline, "success", keys) : undefined;
    if (own || !shipped) return own?.mean;
    const teams = groups.get(teamsLabel(keys))?.[0].teams ?? [];
    const values = teams.map((team) => shipped.perTeam[shipped.teams.indexOf(team)]);
    if (values.length === 0) return null;
    return values.every((value) => value !== undefined) ? mean(values) : undefined;
  };
  const estimates = shown.map((row) => ({
    label: conditionLabel(row),
    group: capitalised(teamsLabel(row)),
    ...estimateOf(row, options),
    rule: silence(row),
    ...(others.includes(row) && { shippedOnly: true, link: undefined }),
  }));
  const rule = estimates.some(({ rule }) => rule !== undefined)
    ? { value: null, label: "No messages" }
    : undefined;
  return {
    name: "success",
    title: "Success by condition",
    caption: `Each coloured mark is one team. Under them is the mean over teams with its 95% interval.${dashNote(shown)}`,
    plot: (width) =>
      estimatePlot(estimates, { axis: "Share of episodes that succeed", domain: [0, 1], rule }, width),
  };
}
