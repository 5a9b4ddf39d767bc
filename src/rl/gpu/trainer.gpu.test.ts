import { afterEach, describe, expect, test, vi } from "vitest";
import { Scratch } from "../../cli/testing.ts";
import { Device, withDevice } from "../../nn/gpu/device.ts";
import { beacon, scouts } from "../../worlds/all.ts";
import { protocolValues } from "../../worlds/world.ts";
import { SimdActorCritic } from "../actor-critic-simd.ts";
import { timeTraining, withTrainer } from "../engines.ts";
import { PROTOCOL_TRAINER } from "../settings.ts";
import { decodeCheckpoint, encodeCheckpoint, initialState } from "../training-state.ts";
import { STEP, StackLayout } from "./layout.ts";
import { compareWithCpu, spotCheck } from "./spot-check.ts";
import { Stack } from "./stack.ts";
import { GpuTrainer } from "./trainer.ts";

afterEach(() => vi.restoreAllMocks());

// One size for all tests, so that the driver compiles each world once. It has a tile that is not full, and
// episodes that are cut twice in a rollout.
const SETTINGS = { maxSteps: 3, catchRadius: 0.3 };
const TRAINER = { environments: 71, horizon: 7, updates: 4 };

const setupOf = (world) => ({
  world,
  settings: { ...protocolValues(world.settings), ...SETTINGS },
  trainer: { ...PROTOCOL_TRAINER, ...TRAINER },
});
const teamsOf = (setup) =>
  [1, 2, 3].map((seed) => initialState(setup, seed, seed < 3 ? "blackout" : "plain"));
const bytesOf = (states) => Buffer.concat(states.map(encodeCheckpoint));

/** Takes the teams on, and gives them back by way of their checkpoints. */
function train(engine, setup, states, updates, meddle = () => {}) {
  return withTrainer(engine, setup, states.length, async (trainer) => {
    trainer.restore(states);
    meddle();
    await trainer.advance(updates);
    const fresh = teamsOf(setup);
    return (await trainer.snapshot()).map((state, i) => decodeCheckpoint(fresh[i], encodeCheckpoint(state)));
  });
}

/** Each team's update in turn, as the GPU made it. */
function samplesOf(setup) {
  return withDevice(async (device) => {
    const stack = new Stack(device, new StackLayout(setup, 3));
    await stack.compile();
    const samples = [];
    const trainer = new GpuTrainer(device, stack, async (sample) => void samples.push(sample));
    trainer.restore(teamsOf(setup));
    await trainer.advance(TRAINER.updates);
    const states = await trainer.snapshot();
    return {
      samples,
      states,
      layout: stack.layout,
      networks: new SimdActorCritic(setup.world, setup.trainer),
    };
  });
}

test.each([beacon, scouts])("in $name, an update is the CPU's within 1e-4", async (world) => {
  const { samples, states, layout, networks } = await samplesOf(setupOf(world));
  expect(samples.map(({ update }) => update)).toEqual([0, 3]);
  for (const sample of samples) {
    const { errors, strays } = await compareWithCpu(layout, networks, sample);
    expect(Object.entries(errors).filter(([, error]) => !(error < 1e-4))).toEqual([]);
    expect(strays).toBe(0);
  }
  // The last team has no blackouts, so its curve counts every episode that ended.
  const endings = samples[0].steps.filter((_, i) => i % STEP.width === STEP.ending);
  const count = (ending) => endings.filter((value) => value === ending).length;
  expect(states[2].curve[0]).toEqual([1, count(1) / (count(1) + count(2))]);
});

describe("a stack", () => {
  const setup = setupOf(beacon);

  test("gives the same bits when it is split to fit the adapter, stopped on the way, or thinned", async () => {
    const whole = await train("gpu", setup, teamsOf(setup), 4);
    const resumed = await train("gpu", setup, await train("gpu", setup, teamsOf(setup), 1), 3);
    expect(bytesOf(resumed).equals(bytesOf(whole))).toBe(true);
    const alone = await train("gpu", setup, teamsOf(setup).slice(1, 2), 4);
    expect(bytesOf(alone).equals(bytesOf([whole[1]]))).toBe(true);

    const { parts } = new StackLayout(setup, 3).scratch;
    vi.spyOn(Device.prototype, "mostBytes", "get").mockReturnValue(4 * parts);
    const submit = vi.spyOn(Stack.prototype, "submit");
    expect(bytesOf(await train("gpu", setup, teamsOf(setup), 4)).equals(bytesOf(whole))).toBe(true);
    expect(submit).toHaveBeenCalledTimes(12);
  });

  test("can be timed for a race", async () => {
    const { setUp, training } = await timeTraining("gpu", setup, 3);
    expect([setUp, training].every((seconds) => seconds > 0 && Number.isFinite(seconds))).toBe(true);
  });

  test("passes from the CPU to the GPU and back, as checkpoints", async () => {
    const begun = await train("cpu", setup, teamsOf(setup), 1);
    const bytes = bytesOf(begun);
    const [held] = await train("gpu", setup, begun, 0);
    const [expected] = await train("cpu", setup, teamsOf(setup), 1);
    expect(Buffer.from(held.team.buffer).equals(Buffer.from(expected.team.buffer))).toBe(true);
    expect([...held.environments]).toEqual([...expected.environments].map(Math.fround));

    const between = await train("gpu", setup, begun, 2);
    expect(bytesOf(between).equals(bytes)).toBe(false);
    const [ended] = await train("cpu", setup, between, 1);
    const [onCpu] = await train("cpu", setup, teamsOf(setup), 4);
    expect(ended).toMatchObject({ updates: 4, gpuUpdates: 2, failed: false });
    expect(ended.adam.decayed).toEqual(onCpu.adam.decayed);
    expect(ended.curve.map(([update]) => update)).toEqual([1, 2, 3, 4]);
  });
});

describe("a fault is a GpuError", () => {
  const setup = setupOf(beacon);
  const failing = (meddle, changed = setup) =>
    expect(train("gpu", changed, teamsOf(setup), 2, meddle)).rejects;
  const gpuError = (cause) => ({ name: "GpuError", message: expect.stringMatching(cause) });

  test("a lost device", async () => {
    const request = vi.spyOn(GPUAdapter.prototype, "requestDevice");
    await failing(() => request.mock.settledResults[0].value.destroy()).toMatchObject(gpuError(/lost/));
  });

  test("a validation error, which WebGPU does not throw", async () => {
    const unbind = () => vi.spyOn(GPUComputePassEncoder.prototype, "setBindGroup").mockReturnValue();
    await failing(unbind).toMatchObject(gpuError(/bind group/i));
  });

  test("a buffer that cannot be had", async () => {
    const create = Reflect.get(GPUDevice.prototype, "createBuffer");
    vi.spyOn(GPUDevice.prototype, "createBuffer").mockImplementationOnce(function (descriptor) {
      return create.call(this, { ...descriptor, size: 2 ** 50 });
    });
    await failing().toMatchObject(gpuError(/size|memory/i));
  });

  test("kernels that silently do nothing", async () => {
    const idle = () => vi.spyOn(GPUComputePassEncoder.prototype, "dispatchWorkgroups").mockReturnValue();
    await failing(idle).toMatchObject(gpuError(/disagreed/));
  });

  test("a world whose WGSL is not its TypeScript", async () => {
    const step = (state, action, settings, ...rest) =>
      beacon.step(state, action, { ...settings, beaconSpeed: 0.03 }, ...rest);
    await failing(undefined, { ...setup, world: { ...beacon, step } }).toMatchObject(gpuError(/episodes/));
  });

  test("WGSL that does not compile", async () => {
    const world = { ...beacon, wgsl: async () => "fn resetWorld() { nothing(); }" };
    await failing(undefined, { ...setup, world }).toMatchObject(gpuError(/unresolved/));
  });
});

test("a spot check catches each result that is 3% off", async () => {
  const { samples, layout, networks } = await samplesOf(setupOf(beacon));
  const [, sample] = samples;
  const { before, after } = sample;
  const off = (values, isOff) => values.map((value, i) => (!isOff || isOff(i) ? 1.03 * value : value));
  const spoiled = {
    advantages: { steps: off(sample.steps, (i) => i % STEP.width === STEP.advantage) },
    "gradients at the speaker": { gradient: off(sample.gradient, (i) => i < 8640) },
    "mean gradients": { after: { ...after, means: off(after.means) } },
    "mean squared gradients": { after: { ...after, squares: off(after.squares) } },
    "new weights": { after: { ...after, team: after.team.map((w, i) => w + 0.03 * (w - before.team[i])) } },
    episodes: { after: { ...after, environments: off(after.environments) } },
  };
  await spotCheck(layout, networks, sample);
  for (const [name, changes] of Object.entries(spoiled)) {
    await expect(spotCheck(layout, networks, { ...sample, ...changes })).rejects.toThrow(
      `Its ${name} disagreed`,
    );
  }
});

describe("run --engine gpu", () => {
  const scratch = new Scratch();
  const plan = {
    task: "beacon",
    seeds: [31, 32],
    conditions: [{ attack: "stale" }],
    episodes: 20,
    world: SETTINGS,
  };

  test("makes a run that verifies, with its weights taken as given", async () => {
    scratch.write("plan.json", { ...plan, trainer: TRAINER });
    const { stderr } = await scratch.lab("run plan.json --out run --engine gpu");
    expect(stderr).not.toContain("could not");
    expect(JSON.parse(scratch.read("run/summary.json")).engine).toBe("webgpu");
    expect((await scratch.lab("verify run")).stdout).toContain("Taken as given: the weights");
  });

  test("stops cleanly while the GPU works", async () => {
    scratch.write("long.json", { ...plan, trainer: { ...TRAINER, updates: 20_000 } });
    const { child, ended } = scratch.startLab("run long.json --out long --engine gpu");
    await scratch.appears("long/checkpoints/team.blackout-32.bin");
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ status: 130, signal: null });
  });
});
