import { Random, randomStream } from "../core/random.ts";
import { decodeColumns, encodeSafetensors } from "../core/safetensors.ts";
import { type AdamState, newAdam } from "../nn/adam.ts";
import { range } from "../stats/describe.ts";
import type { CurvePoint } from "../stats/rows.ts";
import type { Settings, World } from "../worlds/world.ts";
import { type Team, untrainedTeam } from "./architecture.ts";
import { curveStride, type TrainerSettings, type TrainingRule } from "./settings.ts";

/** What teams that train together have in common. */
export interface TrainingSetup {
  world: World;
  settings: Settings;
  trainer: TrainerSettings;
}

/** A team in training: all that its next update depends on, whichever engine runs it. */
export interface TrainingState {
  blackoutRate: number;
  team: Team;
  adam: AdamState;
  /** For resets, for the world's steps, and for sampling actions. */
  streams: { starts: Random; turns: Random; actions: Random };
  /** A row for each: the world's state, the steps played, then for each link 1 if it is live and 0 if not. */
  environments: Float64Array;
  updates: number;
  gpuUpdates: number;
  /** It met NaN. Not saved: a resumed team meets it again. */
  failed: boolean;
  /** Episodes with messages since the curve's last point. */
  tally: { successes: number; finished: number };
  curve: CurvePoint[];
}

export function environmentWidth({ sizes, speakers }: World): number {
  return sizes.state + 1 + speakers.length;
}

/** Draws the blackouts under both rules, so that the two teams of a seed see the same starts. */
export function resetEnvironment(
  { world, settings }: TrainingSetup,
  { blackoutRate, streams }: TrainingState,
  environment: Float64Array,
): void {
  environment.fill(0);
  world.reset(environment.subarray(0, world.sizes.state), settings, streams.starts);
  for (let link = world.sizes.state + 1; link < environment.length; link++) {
    environment[link] = streams.starts.uniform() < blackoutRate ? 0 : 1;
  }
}

/** A view of each row of `environments`. */
export function environmentsOf(world: World, { environments }: TrainingState): Float64Array[] {
  const width = environmentWidth(world);
  return range(environments.length / width).map((row) =>
    environments.subarray(row * width, (row + 1) * width),
  );
}

export function initialState(setup: TrainingSetup, seed: number, rule: TrainingRule): TrainingState {
  const { world, trainer } = setup;
  const [starts, turns, actions] = ["starts", "turns", "actions"].map((use) =>
    randomStream(seed, "training", use),
  );
  const team = untrainedTeam(world, seed);
  const state: TrainingState = {
    blackoutRate: rule === "blackout" ? trainer.blackoutRate : 0,
    team,
    adam: newAdam(team.length),
    streams: { starts, turns, actions },
    environments: new Float64Array(trainer.environments * environmentWidth(world)),
    updates: 0,
    gpuUpdates: 0,
    failed: false,
    tally: { successes: 0, finished: 0 },
    curve: [],
  };
  for (const environment of environmentsOf(world, state)) resetEnvironment(setup, state, environment);
  return state;
}

/** Counts an update, and adds a point to the curve if one is due. */
export function countUpdate(state: TrainingState, total: number): void {
  const { tally, curve } = state;
  const updates = ++state.updates;
  const due = updates % curveStride(total) === 0 || updates === total;
  if (!due || tally.finished === 0) return;
  curve.push([updates, tally.successes / tally.finished]);
  tally.successes = tally.finished = 0;
}

const FORMAT = 1;

type Checkpoint = AdamState &
  Record<"counters" | "starts" | "turns" | "actions", Int32Array> &
  Record<"environments" | "curve", Float64Array> & { team: Team };

export function encodeCheckpoint(state: TrainingState): Uint8Array {
  const { team, adam, streams, environments, updates, gpuUpdates, tally, curve } = state;
  return encodeSafetensors({
    counters: Int32Array.of(FORMAT, updates, gpuUpdates, tally.successes, tally.finished),
    team,
    ...adam,
    starts: streams.starts.state,
    turns: streams.turns.state,
    actions: streams.actions.state,
    environments,
    curve: Float64Array.from(curve.flat()),
  } satisfies Checkpoint);
}

/** The state `initial` as it was at a checkpoint. Throws if the checkpoint does not fit it. */
export function decodeCheckpoint(initial: TrainingState, bytes: Uint8Array): TrainingState {
  const saved = decodeColumns<Checkpoint>(bytes);
  const [format, updates, gpuUpdates, successes, finished] = saved.counters;
  const fits = (["team", "environments"] as const).every(
    (part) => saved[part].length === initial[part].length,
  );
  if (format !== FORMAT || !fits) throw new Error("It belongs to another version or plan.");
  return {
    ...initial,
    team: saved.team,
    adam: { means: saved.means, squares: saved.squares, decayed: saved.decayed },
    streams: {
      starts: new Random(saved.starts),
      turns: new Random(saved.turns),
      actions: new Random(saved.actions),
    },
    environments: saved.environments,
    updates,
    gpuUpdates,
    tally: { successes, finished },
    curve: checkpointCurve(bytes),
  };
}

export function checkpointCurve(bytes: Uint8Array): CurvePoint[] {
  const { curve } = decodeColumns<Checkpoint>(bytes);
  return range(curve.length / 2).map((i) => [curve[2 * i], curve[2 * i + 1]]);
}
