import { isGpuError } from "../core/gpu-error.ts";
import { messageOf } from "../core/input-error.ts";
import type { Timing } from "../rl/engines.ts";
import { mean, range, sum } from "../stats/describe.ts";
import type { EngineName, Unit } from "../tasks/task.ts";
import { type Plan, unitsOf } from "../tasks/tasks.ts";
import type { Platform } from "./platform.ts";
import { stacksOf } from "./schedule.ts";

// Estimates how long a plan's training would take on each engine, by doing a little of it.

export interface Race {
  plan: Plan;
  platform: Platform;
  signal: AbortSignal;
}

/** Seconds for all of the training, set-up included, or why the GPU gave no time. */
export type GpuTime = { seconds: number; setUp: number } | { fault: string } | { gaveUpAfter: number };

const costOf = (units: Unit[]): number => sum(units.map(({ cost }) => cost));

/** All workers are timed at once, since cores share caches and are not all alike. */
export async function timeCpu(race: Race): Promise<{ seconds: number; workers: number }> {
  const units = stacksOf(unitsOf(race.plan)).flat();
  const workers = Math.min(race.platform.cores, units.length);
  const timings = await Promise.all(range(workers).map(() => timeInWorker(race, "cpu", [units[0]])));
  const teamsPerSecond = mean(timings.map(({ training }) => 1 / training));
  const turns = Math.ceil(units.length / workers);
  return { seconds: (turns * costOf(units)) / units.length / units[0].cost / teamsPerSecond, workers };
}

/** Waits at most `patience` seconds. */
export async function timeGpu(race: Race, patience: number): Promise<GpuTime> {
  const stacks = stacksOf(unitsOf(race.plan));
  const late = AbortSignal.timeout(Math.ceil(1000 * patience));
  try {
    const signal = AbortSignal.any([race.signal, late]);
    const timing = await timeInWorker({ ...race, signal }, "gpu", stacks[0]);
    const setUp = stacks.length * timing.setUp;
    return { setUp, seconds: setUp + (timing.training * costOf(stacks.flat())) / costOf(stacks[0]) };
  } catch (error) {
    race.signal.throwIfAborted();
    if (late.aborted) return { gaveUpAfter: patience };
    return { fault: isGpuError(error) ? error.message : `Its worker crashed (${messageOf(error)}).` };
  }
}

async function timeInWorker(
  { plan, platform, signal }: Race,
  engine: EngineName,
  units: Unit[],
): Promise<Timing> {
  signal.throwIfAborted();
  const worker = platform.spawn(engine);
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
  try {
    const keys = units.map(({ key }) => key);
    return await Promise.race([worker.api.time(plan, keys, engine), worker.crashed, aborted]);
  } finally {
    worker.terminate();
  }
}
