import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, expect, test } from "vitest";
import { squaredDistance } from "../../core/math.ts";
import { randomStream } from "../../core/random.ts";
import { emptyBatch } from "../learner.ts";
import { LAYERS, PARAMETERS } from "../networks.ts";
import { simdLearner } from "../simd/learner.ts";
import { TfjsLearner } from "./learner.ts";

beforeAll(() => tf.setBackend("cpu"));

// More than a block and not a whole number of tiles, with loss weights large enough to show.
const settings = { environments: 71, horizon: 2, valueWeight: 0.7, entropyWeight: 0.4 };
const random = randomStream("learner");
const normals = (count, scale = 1) => Float32Array.from({ length: count }, () => scale * random.normal());

function randomBatch(heardShare) {
  const { observations, heard, actions, advantages, targets } = emptyBatch(settings);
  return {
    observations: normals(observations.length),
    heard: heard.map(() => random.uniform() < heardShare),
    actions: actions.map(() => random.below(9)),
    advantages: normals(advantages.length),
    targets: normals(targets.length),
  };
}

const batches = [1, 0.7, 0].map(randomBatch);
const weights = batches.map(() => normals(PARAMETERS, 0.15));
const further = [3, 130, 64].map((rows) => normals(9 * rows));

async function update(learner) {
  learner.load(weights);
  const results = [];
  for (let step = 0; step < settings.horizon; step++) {
    for (const { probabilities, values } of await learner.predict(batches, step)) {
      results.push(probabilities.slice(), values.slice());
    }
  }
  results.push(...(await learner.appraise(further)));
  for (const gradient of await learner.gradients(batches)) {
    for (const { weightAt, biasAt, end } of LAYERS) {
      results.push(gradient.slice(weightAt, biasAt), gradient.slice(biasAt, end));
    }
  }
  return results;
}

test("SIMD's predictions and each tensor of its gradient equal tfjs autodiff's", async () => {
  const expected = await update(new TfjsLearner(settings, 200));
  const actual = await update(simdLearner(batches.length, settings));
  expect(actual.map(({ length }) => length)).toEqual(expected.map(({ length }) => length));
  expected.forEach((values, i) => {
    expect(Math.sqrt(squaredDistance(actual[i], values))).toBeLessThanOrEqual(2e-5 * Math.hypot(...values));
  });
  // Only the speaker of the team that is never heard goes without a gradient.
  expect(expected.filter((values) => values.every((value) => value === 0))).toHaveLength(6);
});

test("nothing carries over from one update to the next", async () => {
  const learner = simdLearner(batches.length, settings);
  expect(await update(learner)).toEqual(await update(learner));
});

test("an update leaves no tensor behind but the weights", async () => {
  const before = tf.memory().numTensors;
  await update(new TfjsLearner(settings));
  expect(tf.memory().numTensors - before).toBe(2 * LAYERS.length);
});
