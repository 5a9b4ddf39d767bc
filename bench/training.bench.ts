// One team at the protocol's size on one thread: SIMD against eager PyTorch and tfjs's wasm backend.
import { Session } from "node:inspector/promises";
import { SimdActorCritic } from "../src/rl/actor-critic-simd.ts";
import { PROTOCOL_TRAINER, type TrainingRule } from "../src/rl/settings.ts";
import { trainTeams } from "../src/rl/train.ts";
import { hostTrainer } from "../src/rl/trainer.ts";
import { initialState, type TrainingSetup } from "../src/rl/training-state.ts";
import { sum } from "../src/stats/describe.ts";
import { beacon, scouts } from "../src/worlds/all.ts";
import { protocolValues, type World } from "../src/worlds/world.ts";
import { cpuSeconds, findPython, print, printRatio } from "./measure.ts";

const SEED = 101;
const { updates, blackoutRate } = PROTOCOL_TRAINER;
const ignore = async (): Promise<undefined> => undefined;

function setupOf(world: World, count = updates): TrainingSetup {
  return {
    world,
    settings: protocolValues(world.settings),
    trainer: { ...PROTOCOL_TRAINER, updates: count },
  };
}

function train(world: World, rule: TrainingRule, count = updates): Promise<unknown> {
  return trainTeams({
    ...setupOf(world, count),
    teams: [{ key: rule, seed: SEED, rule }],
    engine: "cpu",
    host: { checkpoint: ignore, saveCheckpoint: ignore, progress: ignore, notice: ignore },
  });
}

async function againstPyTorch(world: World, rule: TrainingRule): Promise<void> {
  const python = findPython("torch");
  const name = `${world.label}, ${rule} team`;
  const ours = await cpuSeconds(() => train(world, rule));
  if (!python) return print(`SIMD, ${name}`, `${ours.toPrecision(3)} s`);
  const torchSeconds = (count: number): number => {
    const args = [SEED, rule === "blackout" ? blackoutRate : 0, count].map(String);
    return Number(python(`bench/${world.name}_torch.py`, ...args).split("train_cpu_s")[1]);
  };
  // PyTorch's clock includes the imports that its first optimiser sets off, which are not training.
  printRatio(`SIMD against PyTorch, ${name}`, ours, torchSeconds(updates) - torchSeconds(0));
}

async function matmulShare(): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  await train(beacon, "blackout", 60);
  const { nodes } = (await session.post("Profiler.stop")).profile;
  session.disconnect();
  const samples = (some: typeof nodes): number => sum(some.map(({ hitCount = 0 }) => hitCount));
  return (
    samples(nodes.filter(({ callFrame }) => callFrame.functionName.endsWith("/multiply"))) / samples(nodes)
  );
}

/** The same loop with the networks on either engine. They take turns, so that both meet the same machine. */
async function againstTfjs(): Promise<void> {
  const { useWasm } = await import("../src/models/tfjs/engine.ts");
  const { TfjsActorCritic } = await import("../src/rl/test-autodiff.ts");
  await useWasm();
  const setup = setupOf(beacon);
  const loops = [SimdActorCritic, TfjsActorCritic].map((Networks) => {
    const trainer = hostTrainer(setup, () => new Networks(beacon, PROTOCOL_TRAINER));
    trainer.restore([initialState(setup, SEED, "plain")]);
    return { update: () => trainer.advance(1), seconds: 0 };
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

await againstPyTorch(beacon, "blackout");
await againstPyTorch(beacon, "plain");
await againstPyTorch(scouts, "blackout");
print("Share of the profile in the matmul kernel", `${(100 * (await matmulShare())).toFixed(0)}%`);
await againstTfjs();
