import { expect, test } from "vitest";
import { mean, range } from "../../stats/describe.ts";
import { norm } from "../../core/math.ts";
import { randomStream } from "../../core/random.ts";
import { sphereSampler } from "./noise.ts";
import { Wasm } from "./wasm.ts";

test("the kernel's numbers follow the standard normal distribution", () => {
  const wasm = new Wasm();
  const count = 1_000_000;
  const address = wasm.allocate(count);
  wasm.kernels.normals(address, count, 1, 2);
  const values = wasm.floats(address, count);
  // SciPy's norm.cdf; each share must lie within four standard errors.
  const below = { "-3": 0.0013499, "-2": 0.0227501, "-0.5": 0.3085375, 0: 0.5, 1: 0.8413447, 2.5: 0.9937903 };
  for (const [x, share] of Object.entries(below)) {
    const found = values.filter((value) => value < Number(x)).length / count;
    expect(Math.abs(found - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / count));
  }
});

test("noise lies on the sphere, and favours no direction within or between its messages", () => {
  const draw = sphereSampler(2, 64, 8);
  const random = randomStream("noise");
  const count = 10_000;
  const draws = range(count).map(() => {
    const [first, second] = [0, 1].map(draw(random));
    expect(norm(second)).toBeCloseTo(8, 4);
    return Float32Array.of(...first, ...second);
  });
  // A coordinate has variance 1, so a mean of products has a standard error near 0.01.
  for (const other of range(128)) {
    expect(Math.abs(mean(draws.map((values) => values[other])))).toBeLessThan(0.05);
    const product = mean(draws.map((values) => values[0] * values[other]));
    expect(Math.abs(product - Number(other === 0))).toBeLessThan(0.05);
  }
});

test("a sphere of any size gets points of its norm", () => {
  const norms = range(3)
    .map(sphereSampler(3, 5, 2)(randomStream("odd")))
    .map(norm);
  expect(norms).toEqual(range(3).map(() => expect.closeTo(2, 5)));
});
