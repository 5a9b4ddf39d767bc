import { version } from "../../../package.json";
import { findAdapter } from "../../nn/gpu/adapter.ts";
import { roughSeconds } from "../../runs/auto-engine.ts";
import { type GpuTime, timeCpu, timeGpu } from "../../runs/race.ts";
import { presets } from "../../tasks/presets.ts";
import { parsePlan } from "../../tasks/tasks.ts";
import { counted } from "../controls/words.ts";
import { platform } from "../platform/platform.ts";

export type SpeedRow = Record<"work" | "cpu" | "gpu", string>;

export interface SpeedReport {
  adapter: string;
  rows: SpeedRow[];
  /** What is being timed now. Nothing once all is done. */
  doing?: string;
}

const PATIENCE_SECONDS = 60;

const WORK = [
  { work: "One team", plan: { task: "beacon", teams: "train", seeds: [1] } },
  { work: "The study’s 40 teams", plan: presets.study },
];

/** Times Beacon's training on both engines, one after the other, and reports after each. */
export async function checkSpeed(signal: AbortSignal, report: (soFar: SpeedReport) => void): Promise<void> {
  const found = await findAdapter();
  const adapter =
    "missing" in found ? found.missing : `${found.name}${found.software ? ", emulated in software" : ""}.`;
  const rows: SpeedRow[] = [];
  const tell = (doing?: string): void => report({ adapter, rows: [...rows], doing });
  for (const { work, plan } of WORK) {
    const race = { plan: parsePlan(plan), platform, signal };
    tell(`${work} on the CPU`);
    const { seconds, workers } = await timeCpu(race);
    // An emulated GPU would take minutes over one update of many teams.
    const isTimed = !("missing" in found) && !(found.software && rows.length > 0);
    if (isTimed) tell(`${work} on the GPU`);
    const gpu = isTimed ? gpuText(await timeGpu(race, PATIENCE_SECONDS)) : "Not timed";
    rows.push({ work, cpu: `${roughSeconds(seconds)} on ${counted(workers, "core")}`, gpu });
  }
  tell();
}

function gpuText(time: GpuTime): string {
  if ("fault" in time) return `Failed. ${time.fault}`;
  if ("gaveUpAfter" in time) return `Too slow to time in ${roughSeconds(time.gaveUpAfter)}`;
  return `${roughSeconds(time.seconds)}, of which ${roughSeconds(time.setUp)} to set up`;
}

export function reportText({ adapter, rows }: SpeedReport): string {
  return [
    `Replay Lab ${version}: time to train Beacon teams, estimated from a few updates`,
    ...rows.map(({ work, cpu, gpu }) => `${work}. CPU: ${cpu}. GPU: ${gpu}`),
    `WebGPU: ${adapter}`,
    `Browser: ${navigator.userAgent}`,
  ].join("\n");
}
