import { expect, test } from "vitest";
import { beacon } from "../worlds/all.ts";
import { observationLayout, protocolValues } from "../worlds/world.ts";
import { estimateAdvantages, standardise } from "./a2c.ts";
import { Rollout } from "./rollout.ts";
import { PROTOCOL_TRAINER } from "./settings.ts";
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
