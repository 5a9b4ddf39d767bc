import { UNDEFENDED } from "../channel/condition.ts";
import { mean, sum } from "../stats/describe.ts";
import { type Gate, NOT_YET } from "../study/summary.ts";
import type { Cohort, Ledger } from "./ledger.ts";
import type { PlayResult } from "./results.ts";

export type GateName = "teams" | "mac" | "wire" | "reload" | "monitors";
type Finding = Pick<Gate, "passed" | "detail">;

/** The study asks for 18 of its 20 teams. */
const LEAST_TEAMS = 18;

const UNFINISHED: Finding = { passed: null, detail: NOT_YET };

function teamsGate(ledger: Ledger, cohorts: Cohort[]): Finding {
  const outcomes = cohorts.map(({ teams }) => teams.map((team) => ledger.passes(team)));
  if (outcomes.flat().includes(undefined)) return UNFINISHED;
  const size = ledger.plan.seeds.length;
  const counts = outcomes.map((teams) => teams.filter(Boolean).length);
  const detail = cohorts
    .map(
      ({ keys }, index) =>
        `${counts[index]} of ${size} ${keys.training} teams pass${keys.setting ? ` at ${keys.setting}` : ""}.`,
    )
    .join(" ");
  if (counts.some((count) => 20 * count < LEAST_TEAMS * size)) return { passed: false, detail };
  if (counts.some((count) => count < LEAST_TEAMS))
    return { passed: null, detail: `${detail} A verdict needs ${LEAST_TEAMS}.` };
  return { passed: true, detail };
}

function macGate(ledger: Ledger, cohorts: Cohort[]): Finding {
  const pairs = [
    ["clean", "clean"],
    ["foreign", "silence"],
  ]
    .map(([attack, twin]) => [
      { ...UNDEFENDED, attack, defense: "mac" },
      { ...UNDEFENDED, attack: twin },
    ])
    .filter((pair) => pair.every((condition) => ledger.has(condition)));
  if (pairs.length === 0) return { passed: null, detail: "This run has no such pair of conditions." };
  let differing = 0;
  for (const [defended, twin] of pairs) {
    for (const team of cohorts.flatMap(({ teams }) => teams)) {
      const [ours, theirs] = [ledger.blocksOf(defended)(team), ledger.blocksOf(twin)(team)];
      if (ours === undefined || theirs === undefined) return UNFINISHED;
      const differs = (block: PlayResult, index: number): boolean =>
        block.fingerprint !== theirs?.[index].fingerprint ||
        (defended.attack === "clean" && block.rejected > 0);
      if (ours?.some(differs)) differing++;
    }
  }
  const compared = pairs.map(([{ attack }]) => attack).join(" and ");
  return differing > 0
    ? { passed: false, detail: `${differing} comparisons differ.` }
    : { passed: true, detail: `Every episode agrees, for ${compared}.` };
}

function wireGate(ledger: Ledger, cohorts: Cohort[]): Finding {
  const teams = cohorts.flatMap((cohort) => cohort.teams);
  const blocks = ledger.conditions.flatMap((condition) => teams.flatMap(ledger.blocksOf(condition)));
  const faults = sum(blocks.map((block) => block?.wireFaults ?? 0));
  if (faults > 0) return { passed: false, detail: `${faults} messages break the rule.` };
  return blocks.includes(undefined)
    ? UNFINISHED
    : { passed: true, detail: "Every message on the wire was checked." };
}

function reloadGate(ledger: Ledger, cohorts: Cohort[]): Finding {
  const results = cohorts.flatMap(({ teams }) => teams.map((team) => ledger.result("team", team)));
  if (results.includes(undefined)) return UNFINISHED;
  const differing = results.filter((result) => !result?.reloads).length;
  return {
    passed: differing === 0,
    detail: `${results.length - differing} of ${results.length} teams agree.`,
  };
}

function monitorsGate(ledger: Ledger, cohorts: Cohort[]): Finding {
  const tests = cohorts.flatMap((cohort) =>
    ["knn", "pca"].flatMap((monitor) => {
      const index = cohort.monitors.indexOf(monitor);
      if (index < 0) return [];
      const values = ledger.values(
        cohort,
        (team) => ledger.result("watch", team),
        ({ random }) => random[index].pooled.max.auroc,
      );
      return { monitor, values: values.filter(({ analysed }) => analysed).map(({ value }) => value) };
    }),
  );
  if (tests.length === 0) return { passed: null, detail: "This run has neither monitor." };
  if (tests.some(({ values }) => values.includes(undefined))) return UNFINISHED;
  if (tests.some(({ values }) => values.length === 0))
    return { passed: null, detail: "No team passed its gate." };
  const means = tests.map(({ values }) => mean(values as number[]));
  const detail = tests.map(({ monitor }, index) => `${monitor} ${means[index].toFixed(3)}`).join(", ");
  return { passed: means.every((value) => value >= 0.9), detail: `AUROC: ${detail}.` };
}

const GATES: Record<GateName, { rule: string; check: typeof teamsGate }> = {
  teams: {
    rule: "At least 18 of 20 teams catch the beacon 80% of the time and, if trained with blackouts, beat silence by 0.20.",
    check: teamsGate,
  },
  mac: {
    rule: "Under the MAC, clean has no rejection and equals undefended clean, and foreign equals silence, episode by episode.",
    check: macGate,
  },
  wire: {
    rule: "Every replayed message equals a sent one, and every non-zero message has norm 8.",
    check: wireGate,
  },
  reload: { rule: "A team reloaded from its saved weights gives the same episodes.", check: reloadGate },
  monitors: {
    rule: "The kNN and PCA monitors flag random messages with an AUROC of at least 0.90.",
    check: monitorsGate,
  },
};

export function gatesOf(ledger: Ledger, cohorts: Cohort[]): Gate[] {
  return Object.entries(GATES).map(([name, { rule, check }]) => ({ name, rule, ...check(ledger, cohorts) }));
}

/** Why a verdict on these gates' teams may not be given, if it may not. All rest on teams, wire and reload. */
export function withholding(gates: Gate[], alsoNeeds?: GateName): string | undefined {
  const needed = gates.filter(({ name }) => ["teams", "wire", "reload", alsoNeeds].includes(name));
  const failed = needed.find(({ passed }) => passed === false);
  if (failed) return `No verdict, since the ${failed.name} gate failed: ${failed.detail}`;
  if (needed.some(({ detail }) => detail === UNFINISHED.detail))
    return "No verdict until the run is finished.";
  return needed[0].passed ? undefined : `A verdict needs at least ${LEAST_TEAMS} teams.`;
}
