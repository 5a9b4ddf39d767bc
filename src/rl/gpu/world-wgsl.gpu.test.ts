import { describe, expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { withDevice } from "../../nn/gpu/device.ts";
import { ThreadRandom } from "../../nn/gpu/random.ts";
import { range } from "../../stats/describe.ts";
import { beacon, scouts } from "../../worlds/all.ts";
import { worlds } from "../../worlds/catalog.ts";
import { newObservations, observationLayout, protocolValues } from "../../worlds/world.ts";
import { worldWgsl } from "./world-wgsl.ts";

// Each version of a world takes cases of { state, action }, and gives what follows and what is then observed.

const RESET = -1;
const OBSERVE = -2;

async function inTypeScript(world, settings, cases) {
  return cases.map(({ state: start = [], action }, index) => {
    const random = new ThreadRandom(Int32Array.of(1, 2, 3, 4), 0, index);
    const state = new Float64Array(world.sizes.state);
    state.set(start);
    if (action === RESET) world.reset(state, settings, random);
    const { reward = 0, success = false } =
      action >= 0 ? world.step(state, action, settings, random, false) : {};
    const seen = newObservations(world);
    world.observe(state, settings, seen);
    return { state: [...state], reward, success, seen: [...seen.row] };
  });
}

function inWgsl(world, settings, cases) {
  const size = world.sizes.state;
  const { listener, critic, width: observed } = observationLayout(world);
  const width = size + 2 + observed;
  const main = /* wgsl */ `
    @compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) group: vec3u) {
      let row = &rows[group.x];
      seedRandom(vec4u(1, 2, 3, 4), 0u, group.x);
      for (var i = 0u; i < STATE; i++) { state[i] = row[i]; }
      let action = row[STATE];
      var transition = Transition();
      if (action == ${RESET}) { resetWorld(); }
      if (action >= 0) { transition = stepWorld(u32(action)); }
      observeWorld();
      for (var i = 0u; i < STATE; i++) { row[i] = state[i]; }
      row[STATE] = transition.reward;
      row[STATE + 1] = f32(transition.success);
      for (var i = 0u; i < ${listener}; i++) { row[STATE + 2 + i] = speakers[i]; }
      for (var i = 0u; i < ${critic - listener}; i++) { row[STATE + ${2 + listener} + i] = listener[i]; }
      for (var i = 0u; i < ${observed - critic}; i++) { row[STATE + ${2 + critic} + i] = critic[i]; }
    }`;
  return withDevice(async (device) => {
    const rows = device.zeros(cases.length, width);
    const given = new Float32Array(cases.length * width);
    for (const [index, { state = [], action }] of cases.entries()) {
      given.set(state, index * width);
      given[index * width + size] = action;
    }
    device.write(rows, given);
    const code = (await worldWgsl(world, settings)) + main;
    const writes = { rows: `array<array<f32, ${width}>>` };
    const kernel = await device.compile(
      { name: "Cases", code, reads: {}, writes, workgroupBytes: 0 },
      { rows },
    );
    device.submit((pass) => kernel(pass, [cases.length, 1]));
    const [all] = await Promise.all([device.read(rows, 0, cases.length), device.finish()]);
    return cases.map((_, index) => {
      const row = [...all.subarray(index * width, (index + 1) * width)];
      return {
        state: row.slice(0, size),
        reward: row[size],
        success: row[size + 1] === 1,
        seen: row.slice(size + 2),
      };
    });
  });
}

const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

const STAY = 8;
const D = 0.04 * Math.SQRT1_2;

/** The state is the beacon, its heading and the listener. Worked by hand, for a beacon that does not turn. */
const ARENA_CASES = [
  ["a step toward it", [0.5, 0.5, 1, 0, 0.2, 0.5], 0, [0.515, 0.5, 1, 0, 0.24, 0.5], 0.025],
  ["a step away", [0.5, 0.5, 0, 1, 0.5, 0.2], 6, [0.5, 0.515, 0, 1, 0.5, 0.16], -0.055],
  ["a diagonal", [0.5, 0.5, 1, 0, 0.2, 0.2], 3, [0.515, 0.5, 1, 0, 0.2 - D, 0.2 + D]],
  ["the listener at a corner", [0.5, 0.5, 1, 0, 0.01, 0.99], 3, [0.515, 0.5, 1, 0, 0, 1]],
  ["the far wall", [0.995, 0.5, 0.8, 0.6, 0, 0], STAY, [0.993, 0.509, -0.8, 0.6, 0, 0]],
  ["two near walls", [0.002, 0.004, -0.8, -0.6, 1, 1], STAY, [0.01, 0.005, 0.8, 0.6, 1, 1]],
  ["a catch, before the beacon moves", [0.5, 0.5, 1, 0, 0.41, 0.5], 0, [0.5, 0.5, 1, 0, 0.45, 0.5], 1.04],
  [
    "no catch by the beacon's move",
    [0.5, 0.5, -1, 0, 0.43, 0.5],
    STAY,
    [0.485, 0.5, -1, 0, 0.43, 0.5],
    0.015,
  ],
];

describe.each([
  ["TypeScript", inTypeScript],
  ["WGSL", inWgsl],
])("in %s", (_, play) => {
  test.each([beacon, scouts])("$name passes the cases worked by hand", async (world) => {
    const settings = { ...protocolValues(world.settings), turnNoise: 0 };
    const views = [0.149, 0.151].map((x) => ({ state: [x, 0.5, 1, 0, 0, 0.5], action: OBSERVE }));
    const steps = ARENA_CASES.map(([, state, action]) => ({ state, action }));
    const [seen, unseen, ...results] = await play(world, settings, [...views, ...steps]);
    const { listener, critic } = observationLayout(world);
    expect(seen.seen.slice(listener, critic)).toEqual(near([0, 0.5, 0.149 / 0.15, 0, 1]));
    expect(unseen.seen.slice(listener)).toEqual(near([0, 0.5, 0, 0, 0, 0.151, 0.5, 1, 0, 0, 0.5, 0, 0, 0]));
    for (const [index, [name, , , state, reward]] of ARENA_CASES.entries()) {
      expect(results[index].state.slice(0, 6), name).toEqual(near(state));
      expect(results[index].success, name).toBe(reward > 1);
      if (reward) expect(results[index].reward, name).toBeCloseTo(reward, 5);
    }
  });
});

test.each(worlds.all().filter((world) => "wgsl" in world))(
  "$name resets, steps and observes alike in both, on the same random numbers",
  async (world) => {
    const settings = protocolValues(world.settings);
    const random = randomStream("conformance");
    let cases = range(300).map(() => ({ action: RESET }));
    const all = [...cases];
    for (let step = 0; step < 30; step++) {
      cases = (await inTypeScript(world, settings, cases)).map(({ state }) => ({
        state: state.map(Math.fround),
        action: random.below(world.sizes.actions),
      }));
      if (step % 10 === 9) all.push(...cases);
    }
    const expected = await inTypeScript(world, settings, all);
    // WGSL promises its sines only to 2⁻¹¹.
    const alike = expected.map(({ state, reward, success, seen }) => ({
      state: near(state, 2.5),
      reward: near([reward], 4)[0],
      success,
      seen: near(seen, 2.5),
    }));
    expect(await inWgsl(world, settings, all)).toEqual(alike);
  },
);
