import { messageOf } from "../core/input-error.ts";
import type { CurvePoint } from "../stats/rows.ts";
import type { Team } from "./architecture.ts";
import type { TrainingRule } from "./settings.ts";
import { encodeTeam } from "./team-file.ts";
import { cpuTrainer, type Trainer } from "./trainer.ts";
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
  engine: "cpu" | "gpu";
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

/** Trains each team from its last checkpoint, or from the start. The results are in the order of `teams`. */
export async function trainTeams(training: Training): Promise<Trained[]> {
  const states = (training.engine === "gpu" && (await trainOnGpu(training))) || (await trainOnCpu(training));
  return [...states.values()].map(({ team, failed, curve, gpuUpdates }) => ({
    team: failed ? null : team,
    curve,
    engine: gpuUpdates > 0 ? "webgpu" : "simd",
  }));
}

async function trainOnCpu(training: Training): Promise<States> {
  const states = await resume(training);
  const trainer = cpuTrainer(training);
  for (const key of states.keys())
    await trainUntil(training.trainer.updates, [key], states, trainer, training);
  return states;
}

/** Gives nothing if the GPU fails. A NaN counts as that, since only the CPU can tell if the team is to blame. */
async function trainOnGpu(training: Training): Promise<States | undefined> {
  const states = await resume(training);
  const updatesOf = (key: string): number => states.get(key)?.updates ?? 0;
  // A full disk is no fault of the GPU's.
  let hostFault: unknown;
  const blameHost = (error: unknown): never => {
    throw (hostFault = error);
  };
  const host: TrainingHost = {
    ...training.host,
    saveCheckpoint: (key, bytes) => training.host.saveCheckpoint(key, bytes).catch(blameHost),
    progress: (progress) => training.host.progress(progress).catch(blameHost),
  };
  try {
    const { withGpuTrainer } = await import("./gpu/trainer.ts");
    await withGpuTrainer(training, async (trainer) => {
      // A kill between two saves leaves some teams behind. They catch up, and the stack grows.
      const stops = new Set([...[...states.keys()].map(updatesOf), training.trainer.updates]);
      for (const stop of [...stops].sort((a, b) => a - b).slice(1)) {
        const behind = [...states.keys()].filter((key) => updatesOf(key) < stop);
        await trainUntil(stop, behind, states, trainer, { ...training, host });
      }
    });
    return states;
  } catch (error) {
    if (hostFault) throw hostFault;
    await training.host.notice(
      `The GPU failed, so training goes on from its last checkpoint on the CPU. ${messageOf(error)}`,
    );
    return undefined;
  }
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
    for (const { key, state } of teams) {
      const weights = encodeTeam(world, state.team);
      await host.progress({ key, done: done / total, curve: [...state.curve], weights });
    }
    shown = performance.now();
  }
}
