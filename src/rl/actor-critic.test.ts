import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, test } from "vitest";
import { box } from "../channel/spaces.ts";
import { squaredDistance } from "../core/math.ts";
import { randomStream } from "../core/random.ts";
import { tensorsOf } from "../nn/network.ts";
import { beacon, scouts } from "../worlds/all.ts";
import { observationLayout } from "../worlds/world.ts";
import { emptyBatch } from "./actor-critic.ts";
import { SimdActorCritic } from "./actor-critic-simd.ts";
import { architectureOf } from "./architecture.ts";
import { TfjsActorCritic } from "./test-autodiff.ts";

beforeAll(() => tf.setBackend("cpu"));

// More than a block, and not a whole number of tiles.
const size = { environments: 71, horizon: 2 };
const odd = {
  ...scouts,
  name: "no size a multiple of four",
  speakers: ["A", "B"],
  message: box(3),
  sizes: { speaker: 1, listener: [1, 2], critic: 7, actions: 2, hidden: [10, 33, 5] },
};

describe.each([beacon, scouts, odd])("$name", (world) => {
  const random = randomStream("networks");
  const normals = (count, scale = 1) => Float32Array.from({ length: count }, () => scale * random.normal());
  const networks = architectureOf(world);
  const tensors = Object.values(networks).flatMap(({ layers }) => layers.flatMap(tensorsOf));
  const team = normals(networks.critic.end, 0.15);
  const empty = emptyBatch(world, size);
  const observations = normals(empty.observations.length);
  // Off centre, or a small tensor's sum could cancel down to its rounding errors.
  const offCentre = (count) => normals(count).map((value) => value + 1);
  const atOutputs = { logits: offCentre(empty.logits.length), values: offCentre(empty.values.length) };
  const further = normals(130 * observationLayout(world).width);
  const draws = Array.from(empty.live, () => random.uniform());

  async function update(engine, liveShare) {
    const batch = {
      ...emptyBatch(world, size),
      observations,
      live: Uint8Array.from(draws, (u) => u < liveShare),
    };
    engine.load(team);
    for (let step = 0; step < size.horizon; step++) await engine.predict(batch, step);
    const values = await engine.valuesOf(further);
    const gradient = await engine.backpropagate(batch, atOutputs);
    return [
      batch.logits,
      batch.probabilities,
      batch.values,
      values,
      ...tensors.map(({ start, end }) => gradient.slice(start, end)),
    ];
  }

  test.each([1, 0.6, 0])(
    "SIMD's outputs and gradients equal tfjs autodiff's, with a share %d of links live",
    async (share) => {
      const expected = await update(new TfjsActorCritic(world, size), share);
      const actual = await update(new SimdActorCritic(world, size), share);
      expect(actual.map(({ length }) => length)).toEqual(expected.map(({ length }) => length));
      expected.forEach((values, i) => {
        expect(Math.sqrt(squaredDistance(actual[i], values))).toBeLessThanOrEqual(
          2e-5 * Math.hypot(...values),
        );
      });
      // Only a speaker that is never heard goes without a gradient.
      const unmoved = expected.filter((values) => values.every((value) => value === 0));
      expect(unmoved).toHaveLength(share === 0 ? networks.speaker.layers.flatMap(tensorsOf).length : 0);
    },
  );

  test("nothing carries over from one update to the next", async () => {
    const engine = new SimdActorCritic(world, size);
    const first = await update(engine, 0.6);
    await update(engine, 1);
    expect(await update(engine, 0.6)).toEqual(first);
  });

  test("an update on tfjs leaves no tensor behind but the weights", async () => {
    const before = tf.memory().numTensors;
    await update(new TfjsActorCritic(world, size), 0.6);
    expect(tf.memory().numTensors - before).toBe(tensors.length);
  });
});
