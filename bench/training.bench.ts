// One team at the protocol's size on one thread: SIMD against eager PyTorch and tfjs's wasm backend.
import { Session } from "node:inspector/promises";
import {
  PROTOCOL_TRAINER,
  PROTOCOL_WORLD,
  TRAINING_RULES,
  type TrainingRule,
} from "../src/worlds/beacon/settings.ts";
import { trainTeams } from "../src/rl/train.ts";
import { newTrainee } from "../src/rl/train-state.ts";
import { updater } from "../src/rl/train-update.ts";
import type { Learner } from "../src/nn/learner.ts";
import { simdLearner } from "../src/nn/simd/learner.ts";
import { sum } from "../src/stats/describe.ts";
import { cpuSeconds, findPython, print, printRatio } from "./measure.ts";

const SEED = 101;
const { updates, blackoutRate } = PROTOCOL_TRAINER;
const ignore = async (): Promise<undefined> => undefined;

function train(rule: TrainingRule, count = updates): Promise<unknown> {
  return trainTeams({
    teams: [{ key: rule, seed: SEED, rule }],
    world: PROTOCOL_WORLD,
    trainer: { ...PROTOCOL_TRAINER, updates: count },
    engine: "cpu",
    host: { checkpoint: ignore, saveCheckpoint: ignore, progress: ignore, notice: ignore },
  });
}

async function againstPyTorch(): Promise<void> {
  const python = findPython("torch");
  for (const rule of TRAINING_RULES) {
    const ours = await cpuSeconds(() => train(rule));
    if (!python) {
      print(`SIMD, ${rule} team`, `${ours.toPrecision(3)} s`);
      continue;
    }
    const torchSeconds = (count: number): number => {
      const args = [SEED, rule === "blackout" ? blackoutRate : 0, count].map(String);
      return Number(python("bench/beacon_torch.py", ...args).split("train_cpu_s")[1]);
    };
    // PyTorch's clock includes the imports that its first optimiser sets off, which are not training.
    printRatio(`SIMD against PyTorch, ${rule} team`, ours, torchSeconds(updates) - torchSeconds(0));
  }
}

async function matmulShare(): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  await train("blackout", 60);
  const { nodes } = (await session.post("Profiler.stop")).profile;
  session.disconnect();
  const samples = (some: typeof nodes): number => sum(some.map(({ hitCount = 0 }) => hitCount));
  return (
    samples(nodes.filter(({ callFrame }) => callFrame.functionName.endsWith("/multiply"))) / samples(nodes)
  );
}

/** The same loop with either learner. They take turns, so that both meet the same machine. */
async function againstTfjs(): Promise<void> {
  const { useWasm } = await import("../src/models/tfjs/engine.ts");
  const { TfjsLearner } = await import("../src/nn/gpu/learner.ts");
  await useWasm();
  const learners: Learner[] = [simdLearner(1, PROTOCOL_TRAINER), new TfjsLearner(PROTOCOL_TRAINER)];
  const loops = learners.map((learner) => {
    const trainee = newTrainee({ key: "plain", seed: SEED, rule: "plain" }, PROTOCOL_WORLD, PROTOCOL_TRAINER);
    return { update: updater([trainee], learner, PROTOCOL_WORLD, PROTOCOL_TRAINER), seconds: 0 };
  });
  const [warmUp, timed] = [3, 20];
  for (let turn = -warmUp; turn < timed; turn++) {
    for (const loop of loops) {
      const seconds = await cpuSeconds(loop.update);
      if (turn >= 0) loop.seconds += seconds;
    }
  }
  printRatio(`SIMD against tfjs-wasm, ${timed} updates of a plain team`, loops[0].seconds, loops[1].seconds);
}

await againstPyTorch();
print("Share of the profile in the matmul kernel", `${(100 * (await matmulShare())).toFixed(0)}%`);
await againstTfjs();
