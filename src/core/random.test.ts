import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../stats/describe.ts";
import reference from "../stats/fixtures/reference.json";
import { cos, exp, log, norm, sin } from "./math.ts";
import { Random, randomStream } from "./random.ts";

test("the portable functions agree with the engine's own", () => {
  const within = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(fc.property(within(-700, 700), (x) => Math.abs(exp(x) / Math.exp(x) - 1) < 1e-14));
  fc.assert(
    fc.property(
      within(1e-300, 1e300),
      (x) => Math.abs(log(x) - Math.log(x)) <= 1e-15 * Math.abs(Math.log(x)),
    ),
  );
  for (const x of range(4000).map((i) => i / 100 - 20)) {
    expect(Math.abs(sin(x) - Math.sin(x)) + Math.abs(cos(x) - Math.cos(x))).toBeLessThan(1e-14);
  }
});

test("the generator is xoshiro128**", () => {
  const random = new Random([1, 2, 3, 4]);
  expect(range(5).map(() => random.int32() >>> 0)).toEqual([11520, 0, 5927040, 70819200, 2031721883]);
});

test("a saved state goes on where it left off", () => {
  const random = randomStream(7, "training");
  random.normal();
  const copy = new Random(random.state);
  expect(range(9).map(() => copy.normal())).toEqual(range(9).map(() => random.normal()));
});

test("neighbouring paths give distinct streams", () => {
  const states = range(200).flatMap((seed) =>
    range(200).map((episode) => randomStream(seed, episode).state.join()),
  );
  expect(new Set(states).size).toBe(states.length);
});

test("normal draws follow the normal law, tails included", () => {
  const random = randomStream("normal");
  const draws = new Float64Array(2_000_000).map(() => random.normal());
  for (const [x, expected] of reference.normalCdf) {
    const share = draws.reduce((count, draw) => count + Number(draw < x), 0) / draws.length;
    expect(Math.abs(share - expected)).toBeLessThan(
      4 * Math.sqrt((expected * (1 - expected)) / draws.length),
    );
  }
});

test("points on a sphere have its radius, and permutations hold each number once", () => {
  const random = randomStream("shapes");
  expect(norm(random.onSphere(new Float32Array(64), 8))).toBeCloseTo(8, 5);
  expect([...random.permutation(50).sort()]).toEqual(range(50));
});
