import { mean } from "../stats/describe.ts";
import { attackLabel, onLinks } from "../evaluation/labels.ts";
import type { Row } from "../stats/rows.ts";
import type { Chart } from "./chart.ts";
import { dashNote } from "./format.ts";
import { heatPlot } from "./heat-map.ts";
import { defenseLabel } from "./labels.ts";
import { distinct, findRow, groupBy, idOf, mostLinks, rowsOf } from "./rows.ts";

/** One defense under one attack. */
export interface Match {
  attack: string;
  success: Row;
  silent?: Row;
}

export interface Standing {
  label: string;
  /** In the order of the board's attacks. */
  matches: Match[];
  falseAlarms?: Row;
  /** Over the attacks, `clean` aside. Undefined until all of them are played. */
  leastSuccess?: Row;
  mostSilent?: Row;
}

export interface Leaderboard {
  attacks: string[];
  /** How many links every attack holds, where a team has several. */
  links?: number;
  standings: Standing[];
}

const LEAST_DEFENSES = 3;

/**
 * The largest full grid of defenses against attacks that one set of teams played on a perfect link.
 * A worst case means something only over the same attacks on the same links, so a defense that skipped one is left out.
 * Once complete, it is ranked by worst silent failures (to 0.01), then by mean success.
 */
export function leaderboardOf(rows: Row[]): Leaderboard | undefined {
  const successes = rowsOf(rows, "success");
  const held = mostLinks(successes);
  const perfect = successes.filter(
    ({ attack, loss, jitter, links }) => !loss && !jitter && (attack === "clean" || links === held),
  );
  const teamsOf = ({ training, setting }: Row): string => idOf({ training, setting });
  const played = perfect.filter((row) => teamsOf(row) === teamsOf(perfect[0]));
  const entrants = [
    ...groupBy(played, (row) => idOf({ ...row, attack: undefined, links: undefined })).values(),
  ].map((results) => new Map(results.map((row) => [row.attack ?? "", row])));
  const grids = distinct(entrants, (results) => JSON.stringify([...results.keys()]))
    .map((names) => JSON.parse(names) as string[])
    .map((attacks) => ({
      attacks,
      members: entrants.filter((met) => attacks.every((name) => met.has(name))),
    }))
    .filter(({ attacks, members }) => members.length >= LEAST_DEFENSES && attacks.length > 1)
    .sort((a, b) => b.attacks.length * b.members.length - a.attacks.length * a.members.length);
  if (grids.length === 0) return undefined;

  const [{ attacks, members }] = grids;
  const standings = members.map((results) =>
    standingOf(
      attacks.map((name) => results.get(name) as Row),
      rows,
    ),
  );
  if (standings.every(({ mostSilent }) => mostSilent)) {
    const silence = ({ mostSilent }: Standing): number =>
      Math.round(Number((mostSilent?.mean ?? 0).toFixed(3)) * 100);
    const success = ({ matches }: Standing): number => mean(matches.map((match) => match.success.mean ?? 0));
    standings.sort((a, b) => silence(a) - silence(b) || success(b) - success(a));
  }
  return { attacks, links: held, standings };
}

function standingOf(results: Row[], rows: Row[]): Standing {
  const matches = results.map((success) => ({
    attack: success.attack ?? "",
    success,
    silent: findRow(rows, "silent-failure", success),
  }));
  const attacked = matches.filter(({ attack }) => attack !== "clean");
  return {
    label: defenseLabel(results[0]),
    matches,
    falseAlarms: findRow(rows, "false-alarm", { ...results[0], attack: "clean", links: undefined }),
    leastSuccess: ascending(attacked.map(({ success }) => success)).at(0),
    mostSilent: ascending(attacked.map(({ silent }) => silent)).at(-1),
  };
}

/** Empty if any of them is unknown. */
function ascending(rows: (Row | undefined)[]): Row[] {
  if (!rows.every((row): row is Row => typeof row?.mean === "number")) return [];
  return rows.toSorted((a, b) => (a.mean ?? 0) - (b.mean ?? 0));
}

/** One measure of the board as a heat map, for where a table cannot go. */
export function leaderboardFigure(
  { attacks, links, standings }: Leaderboard,
  measure: "success" | "silent",
): Chart {
  const cells = standings.flatMap(({ label, matches }) =>
    matches.flatMap(({ [measure]: row }) =>
      row ? { x: attackLabel({ attack: row.attack }), y: label, row } : [],
    ),
  );
  const x = { label: null, domain: attacks.map((attack) => attackLabel({ attack })) };
  const y = { label: null, domain: standings.map(({ label }) => label) };
  return {
    name: `leaderboard-${measure}`,
    title: `${measure === "success" ? "Success" : "Silent failures"} of each defense under each attack${onLinks(links)}`,
    caption: `Each cell is a share of episodes, averaged over teams. Defenses are ranked by their worst case of silent failures.${dashNote(cells.map(({ row }) => row))}`,
    isWide: true,
    plot: (width) => heatPlot(cells, x, y, width),
  };
}
