import type { Condition } from "../../channel/condition.ts";
import { range, sum } from "../../stats/describe.ts";
import { InputError } from "../../core/input-error.ts";
import { conditionKeys } from "../conditions.ts";
import type { Trial, Unit } from "../task.ts";
import type { BeaconPlan } from "./plan.ts";
import { MONITOR_STEPS } from "../study/protocol.ts";
import type { TrainingRule } from "../../worlds/beacon/settings.ts";
import { hasShippedGate } from "./shipped.ts";
import { sweptConditions, sweptVariants, type Variant } from "./sweep.ts";

/** Episodes in one unit, and recordings in the pool that its attacker draws on. */
export const BLOCK = 1000;

export interface PlannedTeam extends Variant {
  /** Also the name of its weights file. */
  id: string;
  training: TrainingRule;
  seed: number;
  /** The plan's monitors, if they watch this team. */
  monitors: string[];
}

export interface PlayUnit extends Unit {
  kind: "play";
  team: PlannedTeam;
  condition: Condition;
  /** Its first episode. */
  first: number;
  trials: { count: number; labels: Trial };
}

export type BeaconUnit =
  PlayUnit | (Unit & { kind: "team" | "gate" | "watch" | "fields"; team: PlannedTeam });

export function plannedTeams(plan: BeaconPlan): PlannedTeam[] {
  return sweptVariants(plan).flatMap((variant, index) =>
    plan.training.flatMap((training) =>
      plan.seeds.map((seed) => ({
        ...variant,
        id: `${training}-${seed}${variant.setting ? `-setting${index + 1}` : ""}`,
        training,
        seed,
        monitors: plan.monitored.includes(training) ? plan.monitors : [],
      })),
    ),
  );
}

export function unitKey(kind: BeaconUnit["kind"], team: PlannedTeam, ...place: number[]): string {
  return [kind, team.id, ...place].join(".");
}

export function blockCount(plan: BeaconPlan): number {
  return Math.ceil(plan.episodes / BLOCK);
}

/** Monitors look on where no defense stands in the way. */
export function onlookers(team: Pick<PlannedTeam, "monitors">, condition: Condition): string[] {
  return condition.defense === "none" ? team.monitors : [];
}

/** The attacks that monitors are tested on: the plan's, and the control that gate 5 needs. */
export function watchedAttacks(plan: BeaconPlan): string[] {
  const attacks = new Set([...sweptConditions(plan).map(({ attack }) => attack), "random"]);
  attacks.delete("clean");
  return [...attacks];
}

// Rough seconds on one core, for progress bars and for refusing a plan that would never end.
const SECONDS = {
  trainingStep: 4e-6,
  playStep: 1e-6,
  taggedStep: 6e-6,
  monitorStep: 3e-6,
  gate: 0.2,
  fieldTable: 0.15,
};

function trainingCost(plan: BeaconPlan, { trainer }: PlannedTeam): number {
  return plan.teams === "train"
    ? trainer.updates * trainer.environments * trainer.horizon * SECONDS.trainingStep
    : 0.01;
}

function episodeCost(team: PlannedTeam, condition: Condition): number {
  const step = condition.defense === "none" ? SECONDS.playStep : SECONDS.taggedStep;
  return team.world.maxSteps * (step + onlookers(team, condition).length * SECONDS.monitorStep);
}

function watchCost(plan: BeaconPlan, team: PlannedTeam, attacks: number): number {
  return (attacks + 3) * plan.monitorEpisodes * MONITOR_STEPS * team.monitors.length * SECONDS.monitorStep;
}

export function beaconUnits(plan: BeaconPlan): BeaconUnit[] {
  const conditions = sweptConditions(plan);
  const attacks = watchedAttacks(plan).length;
  const blocks = range(blockCount(plan));
  return plannedTeams(plan).flatMap((team): BeaconUnit[] => {
    const { id, training, seed, setting } = team;
    const later = { group: id, team, needs: [unitKey("team", team)] };
    const single = (kind: "gate" | "watch" | "fields", stage: string, cost: number): BeaconUnit => ({
      ...later,
      kind,
      key: unitKey(kind, team),
      stage,
      cost,
      rank: blocks.length,
    });
    const plays = conditions.flatMap((condition, index) => {
      const labels = {
        format: 1,
        task: "beacon",
        training,
        ...(setting && { setting }),
        team: seed,
        ...conditionKeys(condition),
      };
      return blocks.map((block): PlayUnit => {
        const count = Math.min(BLOCK, plan.episodes - block * BLOCK);
        return {
          ...later,
          kind: "play",
          key: unitKey("play", team, index, block),
          stage: "Playing episodes",
          cost: count * episodeCost(team, condition),
          // All conditions of a block share its episodes, so they run one after another.
          rank: block,
          condition,
          first: block * BLOCK,
          trials: { count, labels },
        };
      });
    });
    return [
      {
        ...later,
        kind: "team",
        key: unitKey("team", team),
        needs: [],
        stage: plan.teams === "train" ? "Training" : "Loading teams",
        cost: trainingCost(plan, team),
        rank: -1,
        ...(plan.teams === "train" && { stack: setting ?? "all" }),
        ...(Array.isArray(plan.teams) && { given: true }),
      },
      single("gate", "Checking teams", hasShippedGate(plan, team) ? 0 : SECONDS.gate),
      ...plays,
      ...(team.monitors.length > 0
        ? [single("watch", "Testing monitors", watchCost(plan, team, attacks))]
        : []),
      ...(plan.fieldTable ? [single("fields", "Testing partial tags", SECONDS.fieldTable)] : []),
    ];
  });
}

const MAX_TEAMS = 10_000;
const MAX_UNITS = 100_000;
const MAX_CORE_DAYS = 30;

/** Refuses a plan too large to store or to finish, without listing its units. */
export function checkSize(plan: BeaconPlan): void {
  const count = (value: number): string => Math.ceil(value).toLocaleString("en");
  const teamCount = plan.seeds.length * plan.training.length * sweptVariants(plan).length;
  if (teamCount > MAX_TEAMS) {
    throw new InputError(
      `seeds: with this sweep they make ${count(teamCount)} teams; at most ${count(MAX_TEAMS)} are allowed.`,
    );
  }
  const conditions = sweptConditions(plan);
  if (teamCount * conditions.length * blockCount(plan) > MAX_UNITS) {
    throw new InputError(
      `episodes: ${count(plan.episodes)} episodes × ${count(teamCount)} teams × ${count(conditions.length)} conditions are too many to store; a run holds at most ${count(MAX_UNITS)} blocks of up to ${count(BLOCK)} trials. Use fewer episodes, seeds or conditions.`,
    );
  }
  const attacks = watchedAttacks(plan).length;
  const seconds = plannedTeams(plan).map(
    (team) =>
      trainingCost(plan, team) +
      watchCost(plan, team, attacks) +
      plan.episodes * sum(conditions.map((condition) => episodeCost(team, condition))),
  );
  const days = sum(seconds) / 86_400;
  if (days > MAX_CORE_DAYS) {
    throw new InputError(
      `seeds: these teams would take about ${count(days)} days on one core; at most ${MAX_CORE_DAYS} are allowed. Use fewer seeds, episodes or trainer.updates.`,
    );
  }
}
