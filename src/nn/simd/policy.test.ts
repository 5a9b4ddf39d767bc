import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { LISTENER, PARAMETERS, SPEAKER } from "../networks.ts";
import { loadPolicy } from "./policy.ts";
import { Wasm } from "./wasm.ts";

function normals(count, scale, ...path) {
  const random = randomStream(...path);
  return Float32Array.from({ length: count }, () => scale * random.normal());
}

function byDefinition(network, weights, input) {
  return network.reduce(
    (x, { inputs, outputs, weightAt, biasAt }, depth) =>
      Array.from({ length: outputs }, (_, j) => {
        const sum = x.reduce(
          (total, v, i) => total + v * weights[weightAt + j * inputs + i],
          weights[biasAt + j],
        );
        return depth < 2 ? Math.tanh(sum) : sum;
      }),
    [...input],
  );
}

const weights = normals(PARAMETERS, 0.2, "weights");
const policy = loadPolicy(weights);
const near = (values) => values.map((value) => expect.closeTo(value, 4.7));

test("a policy computes its networks", () => {
  const state = normals(4, 1, "state");
  const raw = byDefinition(SPEAKER, weights, state);
  expect([...policy.speak(state)]).toEqual(near(raw.map((x) => (8 * x) / Math.hypot(...raw))));
  const input = normals(69, 1, "input");
  const odds = byDefinition(LISTENER, weights, input).map(Math.exp);
  expect([...policy.listen(input)]).toEqual(near(odds.map((x) => x / odds.reduce((a, b) => a + b))));
});

test("a row's bits depend neither on its batch nor on other policies", () => {
  const other = loadPolicy(normals(PARAMETERS, 0.2, "other"));
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(), (rows, pick) => {
      const row = pick % rows;
      for (const [method, inputs, outputs] of [
        ["speak", 4, 64],
        ["listen", 69, 9],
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
  expect(loadPolicy(new Float32Array(PARAMETERS)).speak(new Float32Array(4))).toEqual(new Float32Array(64));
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
