// The study's training on this machine's WebGPU adapter against one CPU core, and the host's share of it.
import { findAdapter } from "../src/nn/gpu/adapter.ts";
import { withDevice } from "../src/nn/gpu/device.ts";
import { SimdActorCritic } from "../src/rl/actor-critic-simd.ts";
import { timeTraining } from "../src/rl/engines.ts";
import { REPORT, REPORTS, StackLayout } from "../src/rl/gpu/layout.ts";
import { compareWithCpu, type Sample } from "../src/rl/gpu/spot-check.ts";
import { Stack } from "../src/rl/gpu/stack.ts";
import { GpuTrainer } from "../src/rl/gpu/trainer.ts";
import { PROTOCOL_TRAINER } from "../src/rl/settings.ts";
import { trainTeams } from "../src/rl/train.ts";
import { initialState, type TrainingSetup } from "../src/rl/training-state.ts";
import { sealCheckpoint } from "../src/runs/checkpoint.ts";
import { range } from "../src/stats/describe.ts";
import { beacon, scouts } from "../src/worlds/all.ts";
import { protocolValues, type World } from "../src/worlds/world.ts";
import { cpuSeconds, print, printRatio } from "./measure.ts";

const TEAMS = 40;
const ignore = async (): Promise<undefined> => undefined;

function setupOf(world: World): TrainingSetup {
  return { world, settings: protocolValues(world.settings), trainer: PROTOCOL_TRAINER };
}

/** The first update of one team at the protocol's size, and how far it is from the CPU's. */
function firstUpdate(world: World): Promise<Sample> {
  const setup = setupOf(world);
  return withDevice(async (device) => {
    const stack = new Stack(device, new StackLayout(setup, 1));
    await stack.compile();
    const samples: Sample[] = [];
    const trainer = new GpuTrainer(device, stack, async (sample) => void samples.push(sample));
    trainer.restore([initialState(setup, 101, "blackout")]);
    await trainer.advance(1);
    await trainer.snapshot();
    const { errors } = await compareWithCpu(
      stack.layout,
      new SimdActorCritic(world, setup.trainer),
      samples[0],
    );
    print(
      `${world.label}: largest relative error in an update`,
      Math.max(...Object.values(errors)).toExponential(1),
    );
    return samples[0];
  });
}

/**
 * Trains the study's teams on a GPU that takes no time: every kernel is bound and submitted, but never dispatched. All that
 * is read back is made to pass, so each spot check is done on `sample`.
 */
async function hostShare(sample: Sample): Promise<void> {
  GPUComputePassEncoder.prototype.dispatchWorkgroups = () => undefined;
  let submitted = 0;
  let compiling = { seconds: 0, wall: 0 };
  const [compile, submit, readReports] = (["compile", "submit", "readReports"] as const).map((name) =>
    Reflect.get(Stack.prototype, name),
  ) as [Stack["compile"], Stack["submit"], Stack["readReports"]];
  Stack.prototype.compile = async function () {
    const began = performance.now();
    compiling = { seconds: await cpuSeconds(() => compile.call(this)), wall: performance.now() - began };
  };
  Stack.prototype.submit = function (batch) {
    submitted = batch.update + 1;
    submit.call(this, batch);
  };
  Stack.prototype.readReports = async function (teams) {
    const reports = await readReports.call(this, teams);
    for (let update = Math.max(0, submitted - REPORTS); update < submitted; update++) {
      for (let team = 0; team < teams; team++) {
        const at = (team * REPORTS + (update % REPORTS)) * REPORT.width;
        [reports[at + REPORT.update], reports[at + REPORT.finished]] = [update + 1, 1];
      }
    }
    return reports;
  };
  const submitSampled = Reflect.get(GpuTrainer.prototype, "submitSampled");
  Reflect.set(
    GpuTrainer.prototype,
    "submitSampled",
    function (this: { samples: Promise<Sample>[] }, ...job: []) {
      submitSampled.apply(this, job);
      this.samples.push((this.samples.pop() as Promise<Sample>).then(() => sample));
    },
  );

  const began = performance.now();
  const seconds = await cpuSeconds(() =>
    trainTeams({
      ...setupOf(beacon),
      teams: range(TEAMS).map((seed) => ({ key: `${seed}`, seed, rule: "blackout" })),
      engine: "gpu",
      host: {
        checkpoint: ignore,
        saveCheckpoint: async (key, bytes) => void sealCheckpoint(key, bytes),
        progress: async (progress) => void structuredClone(progress),
        notice: ignore,
      },
    }),
  );
  const wall = (performance.now() - began - compiling.wall) / 1000;
  const cpu = seconds - compiling.seconds;
  print(
    `The host's share for ${TEAMS} teams, less compiling`,
    `${wall.toFixed(2)} s (${cpu.toFixed(2)} s of CPU)`,
  );
}

const adapter = await findAdapter();
if ("missing" in adapter) {
  console.log(`  Not run. ${adapter.missing}`);
} else {
  print("Adapter", adapter.name);
  const sample = await firstUpdate(beacon);
  await firstUpdate(scouts);
  const teams = adapter.software ? 1 : TEAMS;
  for (const world of [beacon, scouts]) {
    const gpu = await timeTraining("gpu", setupOf(world), teams);
    const cpu = await timeTraining("cpu", setupOf(world), 1);
    printRatio(`${world.label}, ${teams} at once: GPU against one core`, gpu.training, teams * cpu.training);
  }
  await hostShare(sample);
}
