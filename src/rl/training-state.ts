import { Random, randomStream } from "../core/random.ts";
import { decodeColumns, encodeSafetensors } from "../core/safetensors.ts";
import { type AdamState, newAdam } from "../nn/adam.ts";
import { range } from "../stats/describe.ts";
import type { CurvePoint } from "../stats/rows.ts";
import { listenerCount, type Settings, type World } from "../worlds/world.ts";
import { memoryWidth, type Team, untrainedTeam } from "./architecture.ts";
import { curveStride, type TrainerSettings, type TrainingRule } from "./settings.ts";

/** What teams that train together have in common. */
export interface TrainingSetup {
  world: World;
  settings: Settings;
  trainer: TrainerSettings;
  /** Some of them may train under the rule `cut`. */
  cutsLinks?: boolean;
}

/** A team in training: all that its next update depends on, whichever engine runs it. */
export interface TrainingState {
  blackoutRate: number;
  /** The share of the other links that fail part of the way through an episode. */
  cutRate: number;
  team: Team;
  adam: AdamState;
  /** For resets, for the world's steps, and for sampling actions. */
  streams: { starts: Random; turns: Random; actions: Random };
  /**
   * A row for each: the world's state, the steps played, then for each link 1 if it lasts, or else minus the step
   * at which it fails. Where messages are delayed, what the speakers saw a step ago follows.
   */
  environments: Float64Array;
  /** [environments, listeners, width]: what each listener remembers. */
  memory: Float32Array;
  updates: number;
  gpuUpdates: number;
  /** It met NaN. Not saved: a resumed team meets it again. */
  failed: boolean;
  /** Episodes with messages since the curve's last point. */
  tally: { successes: number; finished: number };
  curve: CurvePoint[];
}

export function environmentWidth({ sizes, speakers, delayed }: World): number {
  return sizes.state + 1 + speakers.length * (delayed ? 1 + sizes.speaker : 1);
}

const CUT_RATE = 0.5;
/** Of an episode's most steps. A good team is done well before the end, so a later cut would seldom come. */
const LATEST_CUT = 0.25;

/** Draws the blackouts under `plain` too, so that a seed's teams of the study see the same starts. */
export function resetEnvironment(
  { world, settings }: TrainingSetup,
  { blackoutRate, cutRate, streams: { starts } }: TrainingState,
  environment: Float64Array,
): void {
  environment.fill(0);
  world.reset(environment.subarray(0, world.sizes.state), settings, starts);
  const links = world.sizes.state + 1;
  for (let link = links; link < links + world.speakers.length; link++) {
    if (starts.uniform() < blackoutRate) continue;
    const isCut = cutRate > 0 && starts.uniform() < cutRate;
    environment[link] = isCut ? -1 - starts.below(Math.ceil(LATEST_CUT * settings.maxSteps)) : 1;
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
    blackoutRate: rule === "plain" ? 0 : trainer.blackoutRate,
    cutRate: rule === "cut" ? CUT_RATE : 0,
    team,
    adam: newAdam(team.length),
    streams: { starts, turns, actions },
    environments: new Float64Array(trainer.environments * environmentWidth(world)),
    memory: new Float32Array(trainer.environments * listenerCount(world) * memoryWidth(world)),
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
  Record<"environments" | "curve", Float64Array> & { team: Team; memory?: Float32Array };

export function encodeCheckpoint(state: TrainingState): Uint8Array {
  const { team, adam, streams, environments, memory, updates, gpuUpdates, tally, curve } = state;
  return encodeSafetensors({
    counters: Int32Array.of(FORMAT, updates, gpuUpdates, tally.successes, tally.finished),
    team,
    ...adam,
    starts: streams.starts.state,
    turns: streams.turns.state,
    actions: streams.actions.state,
    environments,
    ...(memory.length > 0 && { memory }),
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
    memory: saved.memory ?? initial.memory,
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
