import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import { PROTOCOL_WORLD as world } from "./settings.ts";
import { distance, drawStart, moveBeacon, moveListener, sampleAction, writeOwn } from "./world.ts";

const inside = ({ x, y }, margin = 0) => [x, y].every((value) => value >= margin && value <= 1 - margin);

test("an episode starts apart, and the beacon stays in the arena at its speed", () =>
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = randomStream(seed);
      const { beacon, listener } = drawStart(world, random);
      expect(inside(beacon, 0.1) && inside(listener)).toBe(true);
      expect(distance(beacon, listener)).toBeGreaterThanOrEqual(0.3);
      for (let step = 0; step < 200; step++) {
        const before = { ...beacon };
        moveBeacon(world, beacon, random);
        expect(inside(beacon)).toBe(true);
        expect(Math.hypot(beacon.cos, beacon.sin)).toBeCloseTo(1, 10);
        if (inside(before, 0.015)) expect(distance(before, beacon)).toBeCloseTo(0.015, 10);
      }
    }),
    { numRuns: 40 },
  ));

test("a wall mirrors the position and flips that part of the heading", () => {
  const beacon = { x: 0.995, y: 0.5, cos: 0.8, sin: 0.6 };
  moveBeacon({ ...world, turnNoise: 0 }, beacon, randomStream(1));
  const near = (value) => expect.closeTo(value, 12);
  expect(beacon).toEqual({ x: near(0.993), y: near(0.509), cos: near(-0.8), sin: near(0.6) });
});

test("the listener moves 0.04 at k·45°, or stays, and is clipped to the arena", () => {
  const coordinate = fc.double({ min: 0, max: 1, noNaN: true });
  const clip = (value) => Math.min(1, Math.max(0, value));
  fc.assert(
    fc.property(coordinate, coordinate, fc.nat(8), (x, y, action) => {
      const listener = { x, y };
      moveListener(world, listener, action);
      const reach = action === 8 ? 0 : 0.04;
      expect(listener.x).toBeCloseTo(clip(x + reach * Math.cos((action * Math.PI) / 4)), 12);
      expect(listener.y).toBeCloseTo(clip(y + reach * Math.sin((action * Math.PI) / 4)), 12);
    }),
  );
});

test("the view reaches 0.15 inclusive", () => {
  const own = (x) => {
    const out = new Float32Array(5);
    writeOwn(world, { x, y: 0.5 }, { x: 0, y: 0.5 }, out, 0);
    return [...out];
  };
  expect(own(0.15)).toEqual([0, 0.5, 1, 0, 1]);
  expect(own(0.1501)).toEqual([0, 0.5, 0, 0, 0]);
});

test("actions follow the inverse CDF", () => {
  const probabilities = Float32Array.of(0.25, 0, 0.5, 0, 0, 0, 0, 0, 0.25);
  expect(range(4).map((i) => sampleAction(probabilities, 0, (i + 0.5) / 4))).toEqual([0, 2, 2, 8]);
});
