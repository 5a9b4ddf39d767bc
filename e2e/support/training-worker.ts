import { PROTOCOL_TRAINER } from "../../src/rl/settings.ts";
import { beacon } from "../../src/worlds/all.ts";
import { protocolValues } from "../../src/worlds/world.ts";
import { trainTeams } from "../../src/rl/train.ts";
import type { EngineName } from "../../src/tasks/task.ts";

export interface Job {
  engine: EngineName;
  /** Destroys the real device once this many updates are saved. */
  loseGpuAfter?: number;
}

/** Trains a small stack of teams, and counts the work that reached the GPU. */
export async function train({ engine, loseGpuAfter }: Job) {
  const saved = new Map<string, Uint8Array>();
  const notices: string[] = [];
  let saves = 0;
  dispatches = 0;
  const results = await trainTeams({
    teams: [
      { key: "a", seed: 101, rule: "blackout" },
      { key: "b", seed: 102, rule: "plain" },
    ],
    world: beacon,
    settings: { ...protocolValues(beacon.settings), maxSteps: 3 },
    trainer: { ...PROTOCOL_TRAINER, updates: 3, environments: 16, horizon: 2 },
    engine,
    host: {
      checkpoint: async (key) => saved.get(key),
      async saveCheckpoint(key, bytes) {
        saved.set(key, bytes);
        if (key === "b" && ++saves === loseGpuAfter) device?.destroy();
      },
      progress: async () => {},
      notice: async (message) => void notices.push(message),
    },
  });
  return {
    weights: results.map(({ team }) => [...(team ?? [])]),
    engines: results.map((result) => result.engine),
    notices,
    dispatches,
  };
}

let device: GPUDevice | undefined;
let dispatches = 0;

if ("GPUAdapter" in globalThis) {
  const requestDevice = Reflect.get(GPUAdapter.prototype, "requestDevice");
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    return (device = await requestDevice.call(this, descriptor));
  };
  const dispatchWorkgroups = Reflect.get(GPUComputePassEncoder.prototype, "dispatchWorkgroups");
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...counts) {
    dispatches++;
    return dispatchWorkgroups.apply(this, counts);
  };
  // A clock so fast that a checkpoint is due after every update.
  let now = 0;
  performance.now = () => (now += 10_000);
  onunhandledrejection = ({ reason }) => reportError(reason);
  onmessage = async ({ data }: MessageEvent<Job[]>) => {
    const outcomes = [];
    for (const job of data) outcomes.push(await train(job));
    postMessage(outcomes);
  };
}
