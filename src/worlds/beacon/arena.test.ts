import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { newObservations, protocolValues } from "../world.ts";
import { distanceToBeacon } from "./arena.ts";
import { beacon } from "./world.ts";

const settings = protocolValues(beacon.settings);
const STAY = 8;
const inside = (point, margin = 0) => point.every((value) => value >= margin && value <= 1 - margin);
const near = (values) => values.map((value) => expect.closeTo(value, 12));

test("an episode starts apart, and the beacon stays in the arena at its speed", () =>
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = randomStream(seed);
      const state = new Float64Array(6);
      beacon.reset(state, settings, random);
      expect(inside(state.subarray(0, 2), 0.1) && inside(state.subarray(4))).toBe(true);
      expect(distanceToBeacon(state)).toBeGreaterThanOrEqual(0.3);
      for (let step = 0; step < 200; step++) {
        const [x, y] = state;
        beacon.step(state, STAY, settings, random, true);
        expect(inside(state.subarray(0, 2))).toBe(true);
        expect(Math.hypot(state[2], state[3])).toBeCloseTo(1, 10);
        if (inside([x, y], 0.015)) expect(Math.hypot(state[0] - x, state[1] - y)).toBeCloseTo(0.015, 10);
      }
    }),
    { numRuns: 40 },
  ));

test("a wall mirrors the position and flips that part of the heading", () => {
  const state = Float64Array.of(0.995, 0.5, 0.8, 0.6, 0, 0);
  beacon.step(state, STAY, { ...settings, turnNoise: 0 }, randomStream(1), false);
  expect([...state]).toEqual(near([0.993, 0.509, -0.8, 0.6, 0, 0]));
});

test("the listener moves 0.04 at k·45°, or stays, and is clipped to the arena", () => {
  const coordinate = fc.double({ min: 0, max: 1, noNaN: true });
  const clip = (value) => Math.min(1, Math.max(0, value));
  fc.assert(
    fc.property(coordinate, coordinate, fc.nat(8), (x, y, action) => {
      const state = Float64Array.of(0.5, 0.5, 1, 0, x, y);
      beacon.step(state, action, settings, randomStream(1), false);
      const reach = action === STAY ? 0 : 0.04;
      const angle = (action * Math.PI) / 4;
      expect([...state.subarray(4)]).toEqual(
        near([clip(x + reach * Math.cos(angle)), clip(y + reach * Math.sin(angle))]),
      );
    }),
  );
});

test("the view reaches 0.15 inclusive", () => {
  const own = (x) => {
    const out = newObservations(beacon);
    beacon.observe(Float64Array.of(x, 0.5, 1, 0, 0, 0.5), settings, out);
    return [...out.listener];
  };
  expect(own(0.15)).toEqual([0, 0.5, 1, 0, 1]);
  expect(own(0.1501)).toEqual([0, 0.5, 0, 0, 0]);
});
