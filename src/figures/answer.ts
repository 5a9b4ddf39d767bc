import type { Row } from "../stats/rows.ts";
import { conditionLabel, onLinks } from "../evaluation/labels.ts";
import { formatEstimate, formatNumber } from "./format.ts";
import { capitalised, inSentence, measureLabel, monitorLabel, teamsLabel } from "./labels.ts";
import { type Leaderboard, leaderboardOf, type Standing } from "./leaderboard.ts";
import { distinct, findRow, groupBy, idOf, mostLinks, rowsOf } from "./rows.ts";

interface Results {
  rows: Row[];
  gates: { passed: boolean | null }[];
  /** Null while the run is unfinished. */
  digest: string | null;
}

type Measured = Row & { mean: number };

const isMeasured = (row?: Row): row is Measured => typeof row?.mean === "number";

/** As it is printed, so that a link, which holds no more, reads the same as its run. */
const shown = ({ mean }: Measured): number => Number(mean.toFixed(3));

const lowest = (rows: Measured[]): Measured => rows.reduce((a, b) => (shown(b) < shown(a) ? b : a));

/** What a run found, in one sentence. `measure` says whether the task was done, such as success. */
export function answerOf({ rows, gates, digest }: Results, measure: string): string {
  if (digest === null) return "The answer will stand here when the run is finished.";
  const outcomes = rowsOf(rows, measure);
  const measured = outcomes.filter(isMeasured);
  if (measured.length === 0)
    return `There is no answer: ${inSentence(outcomes[0]?.reason ?? "nothing was measured.")}`;
  const board = leaderboardOf(rows);
  // A task without teams has no failures to count: it asks whether a score sees the attack, on each of its channels.
  const finding =
    (board && (worstCase(board) ?? bestDefense(board))) ??
    (measured[0].channel ? byChannel(measured, rows) : harm(measured, rows));
  const failed = gates.some(({ passed }) => passed === false);
  return `${capitalised(failed ? `a gate failed, so this may mislead: ${finding}` : finding)}.`;
}

/** The first defense, and the first that needs no key. */
function worstCase({ attacks, links, standings }: Leaderboard): string | undefined {
  if (!standings.every(({ mostUnwarned }) => mostUnwarned)) return undefined;
  const shares = ({ mostUnwarned, falseAlarms }: Standing): string =>
    `${formatNumber(mostUnwarned?.mean ?? null)}${falseAlarms ? ` (false alarms ${formatNumber(falseAlarms.mean)})` : ""}`;
  const [first] = standings;
  const keyless = standings.find(({ matches: [{ success }] }) =>
    /^(none$|gate:)/.test(success.defense ?? ""),
  );
  const found = attacks.includes("search") ? "that a search found" : "that was tried";
  const aside =
    keyless && keyless !== first
      ? `; with no key, the best is “${keyless.label}”, at ${shares(keyless)}`
      : "";
  return `of ${standings.length} defenses, “${first.label}” ranks first: under the worst replay ${found}${onLinks(links)}, the share of episodes that fail unwarned is ${shares(first)}${aside}`;
}

function bestDefense({ attacks, links, standings }: Leaderboard): string | undefined {
  if (!standings.every(({ mostSilent }) => mostSilent)) return undefined;
  const [{ label, mostSilent, leastSuccess }] = standings;
  const count = attacks.filter((attack) => attack !== "clean").length;
  return `of ${standings.length} defenses, “${label}” ranks first against the ${count === 1 ? "attack" : `${count} attacks`} tried${onLinks(links)}: at worst ${formatNumber(mostSilent?.mean ?? null)} of episodes fail silently, and success is ${formatNumber(leastSuccess?.mean ?? null)}`;
}

/** Of one condition: stale replay where the run plays it once, as the study does, and else the worst. */
function harm(outcomes: Measured[], rows: Row[]): string {
  const own = outcomes.filter(({ training }) => training === outcomes[0].training);
  const attacked = own.filter(({ attack }) => attack !== "clean");
  const candidates = attacked.length > 0 ? attacked : own;
  const stale = attacked.filter(({ attack, defense }) => attack === "stale" && defense === "none");
  const worst = lowest(candidates);
  const strongest = stale.filter(({ links }) => links === mostLinks(stale));
  const row = strongest.length === 1 ? strongest[0] : worst;
  const several = `${candidates.length} ${attacked.length > 0 ? "attacked " : ""}conditions`;
  const cohort = own.length < outcomes.length ? teamsLabel(row) : row.setting;
  const finding = `${effect(row, rows, cohort)}${silence(row, rows)}${unwarned(row, rows)}${fewerLinks(row, attacked)}`;
  if (candidates.length === 1) return finding;
  return row === worst
    ? `at the worst of ${several}, ${finding}`
    : `${finding}; at the worst of ${several}, ${subject(worst, worst.setting)}, ${row.measure} is ${formatNumber(worst.mean)}`;
}

/** The same condition where the attacker holds fewer links. */
function fewerLinks(row: Row, others: Measured[]): string {
  const fewer = others
    .filter(
      (other) => idOf({ ...other, links: row.links }) === idOf(row) && (other.links ?? 1) < (row.links ?? 1),
    )
    .map((other) => `${formatNumber(other.mean)}${onLinks(other.links)}`);
  return fewer.length > 0 ? `; it leaves ${new Intl.ListFormat("en-GB").format(fewer)}` : "";
}

function subject(row: Row, cohort?: string): string {
  return `${inSentence(conditionLabel(row))}${cohort ? ` (${cohort})` : ""}`;
}

function effect(row: Measured, rows: Row[], cohort?: string): string {
  const setting = `${row.attack === "clean" ? "with" : "under"} ${subject(row, cohort)}`;
  const measure = inSentence(measureLabel(row.measure));
  const clean = findRow(rows, row.measure, { ...row, attack: "clean", links: undefined });
  if (row.attack === "clean") return `${setting}, ${measure} is ${formatEstimate(row)}`;
  if (!isMeasured(clean)) {
    return `${setting}, ${measure} is ${formatEstimate(row)} (the run has no clean twin to give the harm)`;
  }
  // A defended condition has no row for its harm, and so no interval.
  const paired = findRow(rows, row.measure === "return" ? "return-harm" : "harm", row);
  const size = isMeasured(paired) ? formatEstimate(paired) : formatNumber(shown(clean) - shown(row));
  return `${setting}, ${measure} goes from ${formatNumber(clean.mean)} to ${formatNumber(row.mean)}, a harm of ${size}`;
}

/** How many of a condition's failures raise no alarm, and how many would if the best monitor were its alarm. */
function silence(row: Measured, rows: Row[]): string {
  const silent = findRow(rows, "silent-failure", row);
  if (!isMeasured(silent)) return "";
  const failed = 1 - shown(row);
  if (failed === 0) return "";
  const share = (part: Measured): string => {
    // The two shares are rounded apart, which must not make an alarm where none can be raised.
    const hasAlarm = part.defense !== "none" || part.alarm || part.monitor;
    const percent = hasAlarm ? Math.min(100, (100 * shown(part)) / failed) : 100;
    return percent > 0 && percent < 1 ? "under 1%" : `${Math.round(percent)}%`;
  };
  const monitors = distinct(rows, ({ monitor }) => monitor);
  const watched = monitors
    .map((monitor) => findRow(rows, "silent-failure", { ...row, monitor }))
    .filter(isMeasured);
  const aside =
    watched.length > 0
      ? ` (${share(lowest(watched))} with ${watched.length > 1 ? "the best monitor" : "the monitor"}, ${monitorLabel(lowest(watched))}, as the alarm)`
      : monitors.length > 0 && row.defense !== "none"
        ? " (the monitors did not watch these episodes)"
        : "";
  return `, and ${share(silent)} of the failures are silent${aside}`;
}

function unwarned(row: Row, rows: Row[]): string {
  const share = findRow(rows, "unwarned-failure", row);
  return isMeasured(share) && share.mean > 0
    ? `; ${formatNumber(share.mean)} of episodes fail with no warning in time`
    : "";
}

/** Each channel in turn, but of a sweep over layers only the first and the worst. */
function byChannel(outcomes: Measured[], rows: Row[]): string {
  const arms = [...groupBy(outcomes, teamsLabel).values()];
  if (!outcomes[0].layers || arms.length === 1) return arms.map((arm) => detection(arm, rows)).join("; ");
  const worst = lowest(arms.map(([clean]) => clean));
  return `${detection(arms[0], rows)}; at the worst of ${arms.length} ranges, ${inSentence(teamsLabel(worst))}, clean ${worst.measure} is ${formatNumber(worst.mean)}`;
}

/** One channel's first attack, and how well its first score tells that from clean. */
function detection(arm: Measured[], rows: Row[]): string {
  const row = arm.find(({ attack }) => attack !== "clean") ?? arm[0];
  const auroc = distinct(rows, ({ monitor }) => monitor)
    .map((monitor) => findRow(rows, "auroc", { ...row, monitor }))
    .find(isMeasured);
  const channel = distinct(rows, teamsLabel).length > 1 ? inSentence(teamsLabel(row)) : undefined;
  const score = auroc
    ? `, and the score “${monitorLabel(auroc)}” has an AUROC of ${formatEstimate(auroc)}, where 0.5 is chance`
    : "";
  const followed = findRow(rows, "replay-success", row);
  const replayed = isMeasured(followed)
    ? `; ${formatNumber(followed.mean)} of answers follow the replay`
    : "";
  return `${effect(row, rows, channel)}${replayed}${score}`;
}
