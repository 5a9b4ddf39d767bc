// Training on one thread: SIMD against eager PyTorch and tfjs's wasm backend.
import { Session } from "node:inspector/promises";
import { SimdActorCritic } from "../src/rl/actor-critic-simd.ts";
import { PROTOCOL_TRAINER, type TrainingRule, trainerSettingsOf } from "../src/rl/settings.ts";
import { trainTeams } from "../src/rl/train.ts";
import { hostTrainer } from "../src/rl/trainer.ts";
import { initialState, type TrainingSetup } from "../src/rl/training-state.ts";
import { sum } from "../src/stats/describe.ts";
import { beacon, reference, scouts } from "../src/worlds/all.ts";
import { withDesign } from "../src/worlds/design.ts";
import { protocolValues, type World } from "../src/worlds/world.ts";
import { cpuSeconds, findPython, print, printRatio } from "./measure.ts";

const SEED = 101;
const TURNS = Number(process.env.TURNS ?? 4);
const { updates, blackoutRate } = PROTOCOL_TRAINER;
const ignore = async (): Promise<undefined> => undefined;

function setupOf(world: World, count = updates): TrainingSetup {
  return {
    world,
    settings: protocolValues(world.settings),
    trainer: { ...protocolValues(trainerSettingsOf(world)), updates: count },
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

/** `script` takes the number of updates last. The two sides take turns, each with a tenth of a team's training. */
async function againstPyTorch(
  world: World,
  rule: TrainingRule,
  ...script: (string | number)[]
): Promise<void> {
  const name = `${world.label}, ${rule}`;
  if (!name.includes(process.env.ONLY ?? "")) return;
  const python = findPython("torch");
  const count = Math.round(trainerSettingsOf(world).updates.protocol / 10);
  const torchSeconds = (some: number): number =>
    Number(python?.(...[...script, some].map(String)).split("train_cpu_s")[1]);
  // PyTorch's clock includes the imports that its first optimiser sets off, which are not training.
  const startUp = torchSeconds(0);
  let [ours, theirs] = [0, 0];
  for (let turn = 0; turn < TURNS; turn++) {
    ours += await cpuSeconds(() => train(world, rule, count));
    theirs += torchSeconds(count) - startUp;
  }
  const label = `${name}, ${TURNS} × ${count} updates`;
  if (python) printRatio(`Against PyTorch: ${label}`, ours, theirs);
  else print(label, `${ours.toPrecision(3)} s`);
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

await againstPyTorch(beacon, "blackout", "bench/beacon_torch.py", SEED, blackoutRate);
await againstPyTorch(beacon, "plain", "bench/beacon_torch.py", SEED, 0);
await againstPyTorch(scouts, "blackout", "bench/scouts_torch.py", SEED, blackoutRate);
for (const [name, world] of Object.entries({
  memory: withDesign(beacon, { memory: true }),
  ppo: withDesign(beacon, { algorithm: "ppo" }),
  reference,
})) {
  await againstPyTorch(world, "blackout", "bench/designs_torch.py", name, SEED);
}
if (process.env.ONLY) process.exit();
print("Share of the profile in the matmul kernel", `${(100 * (await matmulShare())).toFixed(0)}%`);
await againstTfjs();
