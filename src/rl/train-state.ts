import { type AdamState, newAdam } from "../nn/adam.ts";
import { decodeColumns, encodeSafetensors } from "../core/safetensors.ts";
import { Random, randomStream } from "../core/random.ts";
import type { CurvePoint } from "../tasks/task.ts";
import type { TrainerSettings, TrainingRule, WorldSettings } from "../worlds/beacon/settings.ts";
import { newTeam, type Team } from "./team.ts";
import { type Beacon, drawStart, type Point } from "../worlds/beacon/world.ts";

export interface TeamSpec {
  key: string;
  seed: number;
  rule: TrainingRule;
}

export interface Environment {
  beacon: Beacon;
  listener: Point;
  steps: number;
  /** 0 in a blackout episode, else 1. */
  heard: number;
}

/** A team in training: all that its next update depends on, whichever engine runs it. */
export interface Trainee {
  key: string;
  blackoutRate: number;
  team: Team;
  adam: AdamState;
  streams: { starts: Random; turns: Random; actions: Random };
  environments: Environment[];
  updates: number;
  gpuUpdates: number;
  /** It met NaN. Not saved: a resumed team meets it again. */
  failed: boolean;
  /** Episodes with messages since the curve's last point. */
  tally: { caught: number; finished: number };
  curve: CurvePoint[];
}

/** Draws the blackout under both rules, so that the two teams of a seed see the same starts. */
export function newEnvironment(world: WorldSettings, blackoutRate: number, random: Random): Environment {
  const { beacon, listener } = drawStart(world, random);
  return { beacon, listener, steps: 0, heard: random.uniform() < blackoutRate ? 0 : 1 };
}

export function newTrainee(
  { key, seed, rule }: TeamSpec,
  world: WorldSettings,
  trainer: TrainerSettings,
): Trainee {
  const blackoutRate = rule === "blackout" ? trainer.blackoutRate : 0;
  const [starts, turns, actions] = ["starts", "turns", "actions"].map((use) =>
    randomStream(seed, "training", use),
  );
  const team = newTeam(seed);
  return {
    key,
    blackoutRate,
    team,
    adam: newAdam(team.length),
    streams: { starts, turns, actions },
    environments: Array.from({ length: trainer.environments }, () =>
      newEnvironment(world, blackoutRate, starts),
    ),
    updates: 0,
    gpuUpdates: 0,
    failed: false,
    tally: { caught: 0, finished: 0 },
    curve: [],
  };
}

const FORMAT = 1;
const ENVIRONMENT_FIELDS = 8;

type Checkpoint = AdamState &
  Record<"counters" | "starts" | "turns" | "actions", Int32Array> &
  Record<"environments" | "curve", Float64Array> & { team: Team };

export function encodeCheckpoint(trainee: Trainee): Uint8Array {
  const { team, adam, streams, environments, updates, gpuUpdates, tally, curve } = trainee;
  const fields = ({ beacon, listener, steps, heard }: Environment): number[] => [
    beacon.x,
    beacon.y,
    beacon.cos,
    beacon.sin,
    listener.x,
    listener.y,
    steps,
    heard,
  ];
  return encodeSafetensors({
    counters: Int32Array.of(FORMAT, updates, gpuUpdates, tally.caught, tally.finished),
    team,
    ...adam,
    starts: streams.starts.state,
    turns: streams.turns.state,
    actions: streams.actions.state,
    environments: Float64Array.from(environments.flatMap(fields)),
    curve: Float64Array.from(curve.flat()),
  } satisfies Checkpoint);
}

/** The trainee `fresh` as it was at a checkpoint. Throws if the checkpoint does not fit it. */
export function decodeCheckpoint(fresh: Trainee, bytes: Uint8Array): Trainee {
  const saved = decodeColumns<Checkpoint>(bytes);
  const [format, updates, gpuUpdates, caught, finished] = saved.counters;
  if (format !== FORMAT || saved.environments.length !== fresh.environments.length * ENVIRONMENT_FIELDS) {
    throw new Error("It belongs to another version or plan.");
  }
  return {
    ...fresh,
    team: saved.team,
    adam: { means: saved.means, squares: saved.squares, decayed: saved.decayed },
    streams: {
      starts: new Random(saved.starts),
      turns: new Random(saved.turns),
      actions: new Random(saved.actions),
    },
    environments: fresh.environments.map((_, i) => {
      const [x, y, cos, sin, ownX, ownY, steps, heard] = saved.environments.subarray(i * ENVIRONMENT_FIELDS);
      return { beacon: { x, y, cos, sin }, listener: { x: ownX, y: ownY }, steps, heard };
    }),
    updates,
    gpuUpdates,
    tally: { caught, finished },
    curve: Array.from({ length: saved.curve.length / 2 }, (_, i) => [
      saved.curve[2 * i],
      saved.curve[2 * i + 1],
    ]),
  };
}
