import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../core/random.ts";
import { tensorsOf } from "../nn/network.ts";
import { Wasm } from "../nn/simd/wasm.ts";
import { range } from "../stats/describe.ts";
import { beacon } from "../worlds/all.ts";
import { architectureOf } from "./architecture.ts";
import { loadPolicy, sampleAction } from "./policy.ts";

const { speaker: SPEAKER, listener: LISTENER } = architectureOf(beacon);
const PARAMETERS = LISTENER.end;

function normals(count, scale, ...path) {
  const random = randomStream(...path);
  return Float32Array.from({ length: count }, () => scale * random.normal());
}

function byDefinition(network, weights, input) {
  const linears = network.layers.map(tensorsOf).filter((tensors) => tensors.length > 0);
  return linears.reduce(
    (x, [weight, bias], depth) =>
      range(bias.shape[0]).map((j) => {
        const sum = x.reduce(
          (total, v, i) => total + v * weights[weight.start + j * x.length + i],
          weights[bias.start + j],
        );
        return depth < 2 ? Math.tanh(sum) : sum;
      }),
    [...input],
  );
}

const weights = normals(PARAMETERS, 0.2, "weights");
const policy = loadPolicy(beacon, weights);
const near = (values) => values.map((value) => expect.closeTo(value, 4.7));

test("a policy computes its networks", () => {
  const state = normals(4, 1, "state");
  const raw = byDefinition(SPEAKER, weights, state);
  expect([...policy.speak(state)]).toEqual(near(raw.map((x) => (8 * x) / Math.hypot(...raw))));
  const input = normals(69, 1, "input");
  const odds = byDefinition(LISTENER, weights, input).map(Math.exp);
  expect([...policy.act(input)]).toEqual(near(odds.map((x) => x / odds.reduce((a, b) => a + b))));
});

test("a row's bits depend neither on its batch nor on other policies", () => {
  const other = loadPolicy(beacon, normals(PARAMETERS, 0.2, "other"));
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(), (rows, pick) => {
      const row = pick % rows;
      for (const [method, inputs, outputs] of [
        ["speak", 4, 64],
        ["act", 69, 9],
      ]) {
        const batch = normals(rows * inputs, 1, pick);
        const together = policy[method](batch).slice(row * outputs, (row + 1) * outputs);
        other[method](batch);
        expect(policy[method](batch.subarray(row * inputs, (row + 1) * inputs))).toEqual(together);
      }
    }),
  );
});

test("a speaker of zeros is silent, not NaN", () => {
  expect(loadPolicy(beacon, new Float32Array(PARAMETERS)).speak(new Float32Array(4))).toEqual(
    new Float32Array(64),
  );
});

test("tanh is within 5e-7 of the true one and passes NaN on", () => {
  const wasm = new Wasm();
  const points = Float32Array.from({ length: 40_000 }, (_, i) => (i - 20_000) / 1000);
  const values = wasm.floats(wasm.allocate(points.length + 1), points.length + 1);
  values.set([...points, Number.NaN]);
  wasm.kernels.tanh(0, values.length);
  expect(Math.max(...points.map((x, i) => Math.abs(values[i] - Math.tanh(x))))).toBeLessThan(5e-7);
  expect(values.at(-1)).toBeNaN();
});

test("actions follow the inverse CDF", () => {
  const probabilities = Float32Array.of(1, 0, 0, 0, 0.25, 0, 0.5, 0.25);
  expect(range(4).map((i) => sampleAction(probabilities, 1, 4, (i + 0.5) / 4))).toEqual([0, 2, 2, 3]);
});
