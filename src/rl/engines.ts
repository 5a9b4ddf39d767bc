import { GpuError } from "../core/gpu-error.ts";
import { messageOf } from "../core/input-error.ts";
import { range } from "../stats/describe.ts";
import { whyNoKernel } from "./gpu/support.ts";
import { cpuTrainer, type Trainer } from "./trainer.ts";
import { initialState, type TrainingSetup } from "./training-state.ts";

export type EngineName = "cpu" | "gpu";

/** Lends `work` a trainer for up to so many teams. On the GPU, whatever goes wrong is a GpuError. */
export async function withTrainer<Result>(
  engine: EngineName,
  setup: TrainingSetup,
  teams: number,
  work: (trainer: Trainer) => Promise<Result>,
): Promise<Result> {
  if (engine === "cpu") return work(cpuTrainer(setup));
  const lack = whyNoKernel(setup);
  if (lack) throw new GpuError(lack);
  try {
    const { withGpuTrainer } = await import("./gpu/trainer.ts");
    return await withGpuTrainer(setup, teams, work);
  } catch (cause) {
    throw new GpuError(messageOf(cause), { cause });
  }
}

/** In seconds. */
export interface Timing {
  /** Until the first update is done, which on a GPU includes compiling. */
  setUp: number;
  /** All updates, at the pace of a few. */
  training: number;
}

/** Long enough to dwarf the wait for a GPU's answer. */
const SAMPLE_SECONDS = 0.3;

/** Trains some teams for a moment, and keeps nothing. */
export function timeTraining(engine: EngineName, setup: TrainingSetup, teams: number): Promise<Timing> {
  const states = range(teams).map((seed) => initialState(setup, seed, "blackout"));
  let since = performance.now();
  return withTrainer(engine, setup, teams, async (trainer) => {
    async function lap(updates: number): Promise<number> {
      await trainer.advance(updates);
      await trainer.snapshot();
      const began = since;
      since = performance.now();
      return (since - began) / 1000;
    }
    trainer.restore(states);
    const setUp = await lap(1);
    for (let updates = 1; ; updates *= 2) {
      const seconds = await lap(updates);
      if (seconds >= SAMPLE_SECONDS || updates >= setup.trainer.updates) {
        return { setUp, training: (seconds / updates) * setup.trainer.updates };
      }
    }
  });
}
