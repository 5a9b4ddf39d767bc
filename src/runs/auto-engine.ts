import { version } from "../../package.json";
import type { EngineName } from "../tasks/task.ts";
import { unitsOf } from "../tasks/tasks.ts";
import { type Race, timeCpu, timeGpu } from "./race.ts";
import { stacksOf } from "./schedule.ts";

export interface EngineChoice {
  engine: EngineName;
  /** A sentence for the user. */
  reason: string;
}

/** The winners of earlier races. */
export interface Winners {
  get(race: string): EngineChoice | undefined;
  set(race: string, winner: EngineChoice): void;
}

/** A GPU takes about as long to start. */
const TOO_SHORT_SECONDS = 2;
const MOST_PATIENCE_SECONDS = 30;

export function roughSeconds(seconds: number): string {
  return `${seconds.toLocaleString("en", { maximumSignificantDigits: 2 })} s`;
}

/** The engine that trains this plan's teams sooner, by a race or by what the same race showed before. */
export async function fasterEngine(race: Race, adapter: string, winners: Winners): Promise<EngineChoice> {
  const { plan, platform } = race;
  const work = stacksOf(unitsOf(plan)).map((stack) => `${stack.length}×${stack[0].cost}`);
  const shape = "trainer" in plan && plan.trainer;
  const name = JSON.stringify([version, adapter, platform.cores, plan.task, shape, work]);
  const known = winners.get(name);
  if (known) return known;

  const cpu = await timeCpu(race);
  const onCpu = `about ${roughSeconds(cpu.seconds)} on the CPU`;
  const remember = (engine: EngineName, reason: string): EngineChoice => {
    winners.set(name, { engine, reason });
    return { engine, reason };
  };
  if (cpu.seconds < TOO_SHORT_SECONDS)
    return remember("cpu", `This takes ${onCpu}, too little to start a GPU for.`);

  const gpu = await timeGpu(race, Math.min(cpu.seconds, MOST_PATIENCE_SECONDS));
  // Not remembered, since a fault may pass.
  if ("fault" in gpu) return { engine: "cpu", reason: `The GPU could not train these teams. ${gpu.fault}` };
  if ("gaveUpAfter" in gpu) {
    const waited = roughSeconds(gpu.gaveUpAfter);
    return remember(
      "cpu",
      `Timed here, this takes ${onCpu}, and the GPU was still on its first updates after ${waited}.`,
    );
  }
  return remember(
    gpu.seconds < cpu.seconds ? "gpu" : "cpu",
    `Timed here, this takes ${onCpu} and ${roughSeconds(gpu.seconds)} on the GPU (${adapter}).`,
  );
}
