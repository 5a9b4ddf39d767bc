import { UNDEFENDED } from "../../channel/condition.ts";
import { mean, sum } from "../../stats/describe.ts";
import { type Check, PENDING } from "../summary.ts";
import type { Cohort, FinishedUnits } from "../closed-loop/finished-units.ts";
import { STUDY_WORLD } from "./protocol.ts";
import { leastTeams } from "./verdicts.ts";
import type { PlayResult } from "../../evaluation/results.ts";
import { worldOf } from "../../worlds/catalog.ts";
import type { World } from "../../worlds/world.ts";
import { attacks } from "../../channel/attacks.ts";

export type CheckName = "teams" | "mac" | "wire" | "reload" | "monitors";
type Finding = Pick<Check, "passed" | "detail" | "pending">;

const UNFINISHED: Finding = { passed: null, detail: PENDING.reason, pending: true };

function teamsCheck(finished: FinishedUnits, cohorts: Cohort[]): Finding {
  const outcomes = cohorts.map(({ teams }) => teams.map((team) => finished.passes(team)));
  if (outcomes.flat().includes(undefined)) return UNFINISHED;
  const size = finished.plan.seeds.length;
  const least = leastTeams(worldOf(finished.plan));
  const counts = outcomes.map((teams) => teams.filter(Boolean).length);
  const detail = cohorts
    .map(
      ({ keys }, index) =>
        `${counts[index]} of ${size} ${keys.training} teams pass${keys.setting ? ` at ${keys.setting}` : ""}.`,
    )
    .join(" ");
  if (counts.some((count) => 10 * count < 9 * size)) return { passed: false, detail };
  if (counts.some((count) => count < least))
    return { passed: null, detail: `${detail} A verdict needs ${least}.` };
  return { passed: true, detail };
}

function macCheck(finished: FinishedUnits, cohorts: Cohort[]): Finding {
  const pairs = [
    ["clean", "clean"],
    ["foreign", "silence"],
  ]
    .flatMap(([attack, twin]) =>
      [...new Set(finished.conditions.filter((own) => own.attack === attack).map(({ links }) => links))].map(
        (links) => [
          { ...UNDEFENDED, attack, links, defense: "mac" },
          { ...UNDEFENDED, attack: twin, links },
        ],
      ),
    )
    .filter((pair) => pair.every((condition) => finished.has(condition)));
  if (pairs.length === 0) return { passed: null, detail: "This run has no such pair of conditions." };
  let differing = 0;
  for (const [defended, twin] of pairs) {
    for (const team of cohorts.flatMap(({ teams }) => teams)) {
      const [ours, theirs] = [finished.blocksOf(defended)(team), finished.blocksOf(twin)(team)];
      if (ours === undefined || theirs === undefined) return UNFINISHED;
      const differs = (block: PlayResult, index: number): boolean =>
        block.fingerprint !== theirs?.[index].fingerprint ||
        (defended.attack === "clean" && block.rejected > 0);
      if (ours?.some(differs)) differing++;
    }
  }
  const compared = [...new Set(pairs.map(([{ attack }]) => attack))].join(" and ");
  return differing > 0
    ? { passed: false, detail: `${differing} comparisons differ.` }
    : { passed: true, detail: `Every episode agrees, for ${compared}.` };
}

function wireCheck(finished: FinishedUnits, cohorts: Cohort[]): Finding {
  const teams = cohorts.flatMap((cohort) => cohort.teams);
  const blocks = finished.conditions.flatMap((condition) => teams.flatMap(finished.blocksOf(condition)));
  const faults = sum(blocks.map((block) => block?.wireFaults ?? 0));
  if (faults > 0) return { passed: false, detail: `${faults} messages break the rule.` };
  if (blocks.includes(undefined)) return UNFINISHED;
  const played = finished.conditions.map(({ attack }) => attacks.find(attack, finished.plan).item);
  const altering = new Set(played.filter(({ alters }) => alters).map(({ name }) => `"${name}"`));
  const detail =
    altering.size === 0
      ? "Every message on the wire was checked."
      : `Not checked, since they are declared to be altered: the messages of ${[...altering].join(", ")}. Every other was.`;
  return { passed: true, detail };
}

function reloadCheck(finished: FinishedUnits, cohorts: Cohort[]): Finding {
  const results = cohorts.flatMap(({ teams }) => teams.map((team) => finished.result("team", team)));
  if (results.includes(undefined)) return UNFINISHED;
  const differing = results.filter((result) => !result?.reloads).length;
  return {
    passed: differing === 0,
    detail: `${results.length - differing} of ${results.length} teams agree.`,
  };
}

function monitorsCheck(finished: FinishedUnits, cohorts: Cohort[]): Finding {
  const tests = cohorts.flatMap((cohort) =>
    ["knn", "pca"].flatMap((monitor) => {
      const index = cohort.monitors.indexOf(monitor);
      if (index < 0) return [];
      const values = finished.values(
        cohort,
        (team) => finished.result("watch", team),
        ({ random }) => random[index]?.pooled.max.auroc,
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

const checksIn = (world: World): Record<CheckName, { rule: string; check: typeof teamsCheck }> => ({
  teams: {
    rule: `At least ${world === STUDY_WORLD ? "18 of 20 teams" : `${leastTeams(world)} teams, and 90% of all,`} ${world.goal ?? "succeed"} 80% of the time and, if trained with blackouts, beat silence by 0.20.`,
    check: teamsCheck,
  },
  mac: {
    rule: "Under the MAC, clean has no rejection and equals undefended clean, and foreign equals silence, episode by episode.",
    check: macCheck,
  },
  wire: {
    rule: `Every replayed message equals a sent one, and every non-zero message ${world.message.rule}.`,
    check: wireCheck,
  },
  reload: { rule: "A team reloaded from its saved weights gives the same episodes.", check: reloadCheck },
  monitors: {
    rule: "The kNN and PCA monitors flag random messages with an AUROC of at least 0.90.",
    check: monitorsCheck,
  },
});

export function checksOf(finished: FinishedUnits, cohorts: Cohort[]): Check[] {
  return Object.entries(checksIn(worldOf(finished.plan))).map(([name, { rule, check }]) => ({
    name,
    rule,
    ...check(finished, cohorts),
  }));
}

/** Why a verdict on these gates' teams may not be given, if it may not. All rest on teams, wire and reload. */
export function withholding(
  { plan }: FinishedUnits,
  gates: Check[],
  alsoNeeds?: CheckName,
): string | undefined {
  const needed = gates.filter(({ name }) => ["teams", "wire", "reload", alsoNeeds].includes(name));
  const failed = needed.find(({ passed }) => passed === false);
  if (failed) return `No verdict, since the ${failed.name} gate failed: ${failed.detail}`;
  if (needed.some(({ pending }) => pending)) return "No verdict until the run is finished.";
  return needed[0].passed ? undefined : `A verdict needs at least ${leastTeams(worldOf(plan))} teams.`;
}
