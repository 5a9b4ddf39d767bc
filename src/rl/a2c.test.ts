import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { squaredDistance } from "../core/math.ts";
import { decodeColumns } from "../core/safetensors.ts";
import { tensorsOf } from "../nn/network.ts";
import { beacon, scouts } from "../worlds/all.ts";
import { observationLayout, protocolValues } from "../worlds/world.ts";
import { estimateAdvantages, lossGradient, standardise } from "./a2c.ts";
import { emptyBatch } from "./actor-critic.ts";
import { SimdActorCritic } from "./actor-critic-simd.ts";
import { architectureOf } from "./architecture.ts";
import { Rollout } from "./rollout.ts";
import { PROTOCOL_TRAINER } from "./settings.ts";
import { decodeTeam } from "./team-file.ts";
import { environmentsOf, initialState } from "./training-state.ts";

const near = (values) => values.map((value) => expect.closeTo(value, 6));

test("GAE, by hand", () => {
  // Three steps of two environments. The second's episode ends at its middle step.
  const experience = {
    rewards: Float64Array.of(1, 1, 0, 2, 2, 0),
    values: Float32Array.of(2, 2, 4, 4, 2, 2),
    ended: Uint8Array.of(0, 0, 0, 1, 0, 0),
    lastValues: Float32Array.of(8, 8),
  };
  const { advantages, targets } = estimateAdvantages(experience, { discount: 0.5, gaeLambda: 0.5 });
  // δ is (1, −3, 4) in the first and (1, −2, 2) in the second, and γλ is 1/4.
  expect([...advantages]).toEqual([0.5, 0.5, -2, -2, 4, 2]);
  expect([...targets]).toEqual([2.5, 2.5, 2, 2, 6, 4]);
});

test("a catch is terminal, and the cut adds γ · V of the state that it cut off", async () => {
  const trainer = { ...PROTOCOL_TRAINER, environments: 3, horizon: 1 };
  const setup = { world: beacon, settings: { ...protocolValues(beacon.settings), turnNoise: 0 }, trainer };
  const state = initialState(setup, 1, "plain");
  // The beacon heads east from the centre and all go east after it: a catch, a cut and a plain step.
  const chase = (x, steps) => [0.5, 0.5, 1, 0, x, 0.5, steps, 1];
  state.environments.set([chase(0.41, 49), chase(0.1, 49), chase(0.1, 48)].flat());
  const { critic, width } = observationLayout(beacon);
  const experience = await new Rollout(setup, state).collect({
    async predict(batch) {
      batch.probabilities.set(batch.probabilities.map((_, i) => i % 9 === 0));
      batch.values.set([0.1, 0.2, 0.3]);
    },
    async valuesOf(observations) {
      expect([...observations.subarray(3 * width + critic)]).toEqual(
        near([0.515, 0.5, 1, 0, 0.14, 0.5, 0, 0, 0]),
      );
      return Float32Array.of(100, 100, 2, 3);
    },
  });
  const { advantages, targets } = estimateAdvantages(experience, trainer);
  expect([...targets]).toEqual(near([1.04, 0.025 + 0.99 * 3, 0.025 + 0.99 * 2]));
  standardise(advantages);
  // Raw advantages 0.94, 2.795 and 1.705, less their mean, over their sample deviation.
  expect([...advantages]).toEqual(near([-0.9368187, 1.0530272, -0.1162084]));
  expect(environmentsOf(beacon, state).map((row) => row[6])).toEqual([0, 0, 49]);
  expect(state.tally).toEqual({ successes: 1, finished: 2 });
});

test("Scouts' probabilities and each tensor of its gradient equal PyTorch's", async () => {
  const read = (path) => new Uint8Array(readFileSync(path));
  const theirs = decodeColumns(read("src/rl/fixtures/pytorch-scouts.safetensors"));
  const { observations, live, actions, rewards, ended, lastValues } = theirs;
  const size = { environments: 24, horizon: 4 };
  const experience = { ...emptyBatch(scouts, size), observations, live, actions, rewards, ended, lastValues };
  const heard = Array.from(actions, (_, row) => live[3 * row] + live[3 * row + 1] + live[3 * row + 2]);
  expect([new Set(heard).size, ended.includes(1)]).toEqual([4, true]);

  const networks = new SimdActorCritic(scouts, size);
  networks.load(decodeTeam(scouts, read("public/teams/scouts/blackout-1.safetensors")));
  for (let step = 0; step < size.horizon; step++) await networks.predict(experience, step);
  const { advantages, targets } = estimateAdvantages(experience, PROTOCOL_TRAINER);
  standardise(advantages);
  const gradient = await networks.backpropagate(
    experience,
    lossGradient(experience, advantages, targets, PROTOCOL_TRAINER),
  );

  const gap = (ours, expected) => Math.sqrt(squaredDistance(ours, expected)) / Math.hypot(...expected);
  expect(gap(experience.probabilities, theirs.probabilities)).toBeLessThan(1e-5);
  const tensors = Object.values(architectureOf(scouts)).flatMap(({ layers }) => layers.flatMap(tensorsOf));
  expect(tensors).toHaveLength(18);
  for (const { name, start, end } of tensors)
    expect(gap(gradient.subarray(start, end), theirs[name]), name).toBeLessThan(2e-5);
});
