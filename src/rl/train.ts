import { messageOf } from "../core/input-error.ts";
import type { CurvePoint } from "../stats/rows.ts";
import type { Team } from "./architecture.ts";
import { type EngineName, withTrainer } from "./engines.ts";
import type { TrainingRule } from "./settings.ts";
import { encodeTeam } from "./team-file.ts";
import type { Trainer } from "./trainer.ts";
import {
  decodeCheckpoint,
  encodeCheckpoint,
  initialState,
  type TrainingSetup,
  type TrainingState,
} from "./training-state.ts";

/** Where training keeps its checkpoints, and whom it tells of itself. */
export interface TrainingHost {
  checkpoint(key: string): Promise<Uint8Array | undefined>;
  saveCheckpoint(key: string, bytes: Uint8Array): Promise<void>;
  progress(progress: { key: string; done: number; curve: CurvePoint[]; weights: Uint8Array }): Promise<void>;
  notice(message: string): Promise<void>;
}

export interface Training extends TrainingSetup {
  teams: { key: string; seed: number; rule: TrainingRule }[];
  engine: EngineName;
  host: TrainingHost;
}

export interface Trained {
  /** Null if it met NaN. */
  team: Team | null;
  /** Success among the training episodes that had messages. */
  curve: CurvePoint[];
  /** "webgpu" if any of its updates ran there, since only "simd" gives the same bits everywhere. */
  engine: "simd" | "webgpu";
}

/** Teams in training, by their keys. */
type States = Map<string, TrainingState>;

const PROGRESS_MS = 300;
const CHECKPOINT_MS = 1500;

/**
 * Trains each team from its last checkpoint, or from the start. The results are in the order of `teams`.
 * A NaN on the GPU is a GpuError, since only the CPU can tell whether the team is to blame.
 */
export async function trainTeams(training: Training): Promise<Trained[]> {
  const { engine, host, trainer } = training;
  const states = await resume(training);
  // A full disk is no fault of the GPU's.
  let hostFault: unknown;
  const blameHost = (error: unknown): never => {
    throw (hostFault = error);
  };
  const blamed: TrainingHost = {
    ...host,
    saveCheckpoint: (key, bytes) => host.saveCheckpoint(key, bytes).catch(blameHost),
    progress: (progress) => host.progress(progress).catch(blameHost),
  };
  await withTrainer(engine, training, states.size, async (lent) => {
    for (const { keys, stop } of (engine === "gpu" ? together : oneByOne)(states, trainer.updates)) {
      await trainUntil(stop, keys, states, lent, { ...training, host: blamed });
    }
  }).catch((error: unknown) => Promise.reject(hostFault ?? error));
  return [...states.values()].map(({ team, failed, curve, gpuUpdates }) => ({
    team: failed ? null : team,
    curve,
    engine: gpuUpdates > 0 ? "webgpu" : "simd",
  }));
}

/** Teams that are equally far on, and the update that they train to together. */
interface Leg {
  keys: string[];
  stop: number;
}

function oneByOne(states: States, total: number): Leg[] {
  return [...states.keys()].map((key) => ({ keys: [key], stop: total }));
}

/** A kill between two saves leaves some teams behind. They catch up, and the stack grows. */
function together(states: States, total: number): Leg[] {
  const stops = new Set([...[...states.values()].map(({ updates }) => updates), total]);
  return [...stops]
    .sort((a, b) => a - b)
    .slice(1)
    .map((stop) => ({
      keys: [...states].flatMap(([key, { updates }]) => (updates < stop ? key : [])),
      stop,
    }));
}

async function resume(training: Training): Promise<States> {
  const { teams, host } = training;
  const restore = async ({
    key,
    seed,
    rule,
  }: Training["teams"][number]): Promise<[string, TrainingState]> => {
    const initial = initialState(training, seed, rule);
    const checkpoint = await host.checkpoint(key);
    try {
      return [key, checkpoint ? decodeCheckpoint(initial, checkpoint) : initial];
    } catch (error) {
      await host.notice(
        `The checkpoint of ${key} is unreadable, so it trains from the start. ${messageOf(error)}`,
      );
      return [key, initial];
    }
  };
  return new Map(await Promise.all(teams.map(restore)));
}

/** Takes some teams that are equally far on to update `stop`, saving and reporting them whenever that is due. */
async function trainUntil(
  stop: number,
  keys: string[],
  states: States,
  trainer: Trainer,
  { world, trainer: { updates: total }, host }: Training,
): Promise<void> {
  const stack = keys.map((key) => states.get(key) as TrainingState);
  trainer.restore(stack);
  let saved = performance.now();
  let shown = -Infinity;
  for (let done = stack[0].updates + 1; done <= stop; done++) {
    await trainer.advance(1);
    const isDue = (since: number, interval: number): boolean =>
      done === stop || performance.now() - since >= interval;
    const [saves, shows] = [isDue(saved, CHECKPOINT_MS), isDue(shown, PROGRESS_MS)];
    if (!saves && !shows) continue;
    const teams = (await trainer.snapshot()).map((state, place) => ({ key: keys[place], state }));
    for (const { key, state } of teams) states.set(key, state);
    if (teams.some(({ state }) => state.failed)) return;
    if (saves) {
      await Promise.all(teams.map(({ key, state }) => host.saveCheckpoint(key, encodeCheckpoint(state))));
      saved = performance.now();
    }
    await Promise.all(
      teams.map(({ key, state: { team, curve } }) =>
        host.progress({ key, done: done / total, curve: [...curve], weights: encodeTeam(world, team) }),
      ),
    );
    shown = performance.now();
  }
}
