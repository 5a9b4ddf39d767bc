import { sameBytes } from "../../channel/mac.ts";
import { monitorIn } from "../../channel/condition.ts";
import { InputError } from "../../core/input-error.ts";
import type { EngineName, Host, Outcome, TaskWork } from "../task.ts";
import { measureFieldTable, playAlike, playGateSet } from "../../evaluation/checks.ts";
import { evaluate, tally } from "../../evaluation/evaluate.ts";
import type { BeaconPlan } from "./plan.ts";
import { type Playback, playBack } from "../../evaluation/playback.ts";
import type { TeamResult } from "../../evaluation/results.ts";
import { shippedGate, shippedWeights } from "./shipped.ts";
import { Stage } from "../../evaluation/stage.ts";
import { decodeTeam, encodeTeam, type Team } from "../../rl/team.ts";
import { trainTeams } from "../../rl/train.ts";
import { encodeOutcomes } from "../../evaluation/trials.ts";
import {
  type BeaconUnit,
  beaconUnits,
  onlookers,
  type PlannedTeam,
  unitKey,
  watchedAttacks,
} from "./units.ts";
import { testMonitors } from "../../evaluation/watch.ts";

const NO_DATA = new Uint8Array(0);

export const beaconWork: TaskWork<BeaconPlan, Playback> = {
  async run(plan, keys, engine, host) {
    const units = keys.map((key) => unitOf(plan, key));
    if (units[0].kind === "team" && plan.teams === "train") return train(plan, units, engine, host);
    for (const unit of units) await host.finish(unit.key, await outcomeOf(plan, unit, host));
  },

  async inspect(plan, key, index, host) {
    const unit = unitOf(plan, key);
    if (unit.kind !== "play" || !Number.isInteger(index) || index < 0 || index >= unit.trials.count) {
      throw new InputError("This run has no such trial.");
    }
    const { team, condition } = unit;
    const stage = await stageOf(plan, team, host);
    if (!stage) throw new InputError(`Team ${team.id} met NaN in training, so it has no trials.`);
    const inDefense = [condition.defense, condition.alarm].flatMap((spec) => monitorIn(spec) ?? []);
    return playBack(stage, {
      condition,
      episode: unit.first + index,
      labels: unit.trials.labels,
      monitors: [...new Set([...team.monitors, ...inDefense])],
      stored: onlookers(team, condition),
    });
  },
};

/** A team unit's outcome. Null stands for a team that met NaN. */
export function teamOutcome(plan: BeaconPlan, planned: PlannedTeam, team: Team | null): Outcome {
  if (!team) return { result: { failed: true, reloads: true } satisfies TeamResult, data: NO_DATA };
  const data = encodeTeam(team);
  const reloads = playAlike(newStage(plan, planned, team), newStage(plan, planned, decodeTeam(data)));
  return { result: { failed: false, reloads } satisfies TeamResult, data };
}

async function train(plan: BeaconPlan, units: BeaconUnit[], engine: EngineName, host: Host): Promise<void> {
  const { world, trainer } = units[0].team;
  const teams = units.map(({ key, team }) => ({ key, seed: team.seed, rule: team.training }));
  const trained = await trainTeams({ teams, world, trainer, engine, host });
  for (const [index, { team, ...notes }] of trained.entries()) {
    await host.finish(units[index].key, { ...teamOutcome(plan, units[index].team, team), notes });
  }
}

async function outcomeOf(plan: BeaconPlan, unit: BeaconUnit, host: Host): Promise<Outcome> {
  const { team } = unit;
  if (unit.kind === "team") return teamOutcome(plan, team, decodeTeam(await weightsOf(plan, team, host)));
  const stage = await stageOf(plan, team, host);
  if (!stage) return { result: null, data: NO_DATA };
  switch (unit.kind) {
    case "gate":
      return { result: (await shippedGate(plan, team, host)) ?? playGateSet(stage), data: NO_DATA };
    case "fields":
      return { result: measureFieldTable(stage), data: NO_DATA };
    case "watch":
      return {
        result: testMonitors(stage, team.monitors, watchedAttacks(plan), plan.monitorEpisodes),
        data: NO_DATA,
      };
    case "play": {
      const scene = stage.evaluation(unit.first);
      const monitors = onlookers(team, unit.condition);
      const outcomes = evaluate(stage, unit.condition, monitors, scene, scene.episodes(unit.trials.count));
      return { result: tally(outcomes, monitors), data: encodeOutcomes(outcomes) };
    }
  }
}

function weightsOf(plan: BeaconPlan, team: PlannedTeam, host: Host): Promise<Uint8Array> {
  return plan.teams === "shipped" ? shippedWeights(team, host) : host.data(unitKey("team", team));
}

function newStage(plan: BeaconPlan, { seed, world }: PlannedTeam, team: Team): Stage {
  return new Stage(team, seed, world, plan.monitorEpisodes);
}

/** The last team's stage, with its episodes and fitted monitors, since the next unit is usually its too. */
let last: { settings: string; weights: Uint8Array; stage: Stage } | undefined;

async function stageOf(plan: BeaconPlan, team: PlannedTeam, host: Host): Promise<Stage | null> {
  const weights = await weightsOf(plan, team, host);
  if (weights.length === 0) return null;
  const settings = JSON.stringify([team.seed, team.world, plan.monitorEpisodes]);
  if (last?.settings !== settings || !sameBytes(last.weights, weights)) {
    last = { settings, weights, stage: newStage(plan, team, decodeTeam(weights)) };
  }
  return last.stage;
}

const unitsByKey = new WeakMap<BeaconPlan, Map<string, BeaconUnit>>();

function unitOf(plan: BeaconPlan, key: string): BeaconUnit {
  const units = unitsByKey.get(plan) ?? new Map(beaconUnits(plan).map((unit) => [unit.key, unit]));
  unitsByKey.set(plan, units);
  const unit = units.get(key);
  if (!unit) throw new InputError(`This run has no unit "${key}".`);
  return unit;
}
