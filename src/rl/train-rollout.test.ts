import { expect, test } from "vitest";
import { PROTOCOL_TRAINER, PROTOCOL_WORLD } from "../worlds/beacon/settings.ts";
import { estimateAdvantages, Rollout } from "./train-rollout.ts";
import { newTrainee } from "./train-state.ts";

const near = (values) => values.map((value) => expect.closeTo(value, 6));

test("GAE, by hand", () => {
  // Three steps of two environments. The second's episode ends at its middle step.
  const returns = {
    rewards: Float64Array.of(1, 1, 0, 2, 2, 0),
    values: Float32Array.of(2, 2, 4, 4, 2, 2),
    ended: Uint8Array.of(0, 0, 0, 1, 0, 0),
  };
  const batch = { advantages: new Float32Array(6), targets: new Float32Array(6) };
  estimateAdvantages(returns, Float32Array.of(8, 8), { discount: 0.5, gaeLambda: 0.5 }, batch);
  // δ is (1, −3, 4) in the first and (1, −2, 2) in the second, and γλ is 1/4.
  expect([...batch.advantages]).toEqual([0.5, 0.5, -2, -2, 4, 2]);
  expect([...batch.targets]).toEqual([2.5, 2.5, 2, 2, 6, 4]);
});

test("a catch is terminal, and the cut adds γ · V of the state that it cut off", () => {
  const world = { ...PROTOCOL_WORLD, turnNoise: 0 };
  const trainer = { ...PROTOCOL_TRAINER, environments: 3, horizon: 1 };
  const trainee = newTrainee({ key: "a", seed: 1, rule: "plain" }, world, trainer);
  // The beacon heads east from the centre and all go east after it: a catch, a cut and a plain step.
  const chase = (x, steps) => ({
    beacon: { x: 0.5, y: 0.5, cos: 1, sin: 0 },
    listener: { x, y: 0.5 },
    steps,
    heard: 1,
  });
  trainee.environments = [chase(0.41, 49), chase(0.1, 49), chase(0.1, 48)];
  const rollout = new Rollout(trainee, world, trainer);
  rollout.observe(0);
  const probabilities = new Float32Array(27).map((_, i) => i % 9 === 0);
  rollout.act(0, { probabilities, values: Float32Array.of(0.1, 0.2, 0.3) });

  expect([...rollout.horizonObservations().subarray(27)]).toEqual(
    near([0.515, 0.5, 1, 0, 0.14, 0.5, 0, 0, 0]),
  );
  rollout.finish(Float32Array.of(100, 100, 2, 3));
  expect([...rollout.batch.targets]).toEqual(near([1.04, 0.025 + 0.99 * 3, 0.025 + 0.99 * 2]));
  // Raw advantages 0.94, 2.795 and 1.705, less their mean, over their sample deviation.
  expect([...rollout.batch.advantages]).toEqual(near([-0.9368187, 1.0530272, -0.1162084]));
  expect(trainee.environments.map(({ steps }) => steps)).toEqual([0, 0, 49]);
  expect(trainee.tally).toEqual({ caught: 1, finished: 2 });
});
