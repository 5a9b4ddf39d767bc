import { expect, test } from "vitest";
import { randomStream } from "../core/random.ts";
import { PROTOCOL_TRAINER } from "../rl/settings.ts";
import { countUpdate, type TrainingState } from "../rl/training-state.ts";
import { pooledPoints } from "./training.ts";

const SUCCESS = 0.1;
const world = { maxSteps: 50 };

/** The stored curve of a team that never learns: a tenth of its episodes succeed, at any step alike. */
function flatCurve({ updates, horizon, environments }) {
  const random = randomStream("flat curve");
  const chance = 1 - (1 - SUCCESS) ** (1 / world.maxSteps);
  const clocks = new Uint8Array(environments);
  const state = { updates: 0, tally: { successes: 0, finished: 0 }, curve: [] } as unknown as TrainingState;
  for (let step = 1; step <= updates * horizon; step++) {
    for (let i = 0; i < environments; i++) {
      const success = random.uniform() < chance;
      if (!success && ++clocks[i] < world.maxSteps) continue;
      clocks[i] = 0;
      state.tally.finished++;
      state.tally.successes += Number(success);
    }
    if (step % horizon === 0) countUpdate(state, updates);
  }
  return { training: "plain", team: 1, points: state.curve };
}

test.each([40, 150, 300])("a team that never learns is drawn low all through %i updates", (updates) => {
  const trainer = { ...PROTOCOL_TRAINER, updates };
  const curve = flatCurve(trainer);
  expect(curve.points[0][1]).toBe(1);
  const drawn = pooledPoints(curve, { world, trainer });
  expect(drawn.at(-1)?.[0]).toBe(updates);
  for (const [, share] of drawn) {
    expect(share).toBeGreaterThan(SUCCESS / 2);
    expect(share).toBeLessThan(2 * SUCCESS);
  }
});

test("a curve is drawn as stored where its points are an episode apart, by its own point of a sweep", () => {
  const curve = flatCurve({ ...PROTOCOL_TRAINER, updates: 20 });
  const plan = { world, trainer: PROTOCOL_TRAINER };
  expect(pooledPoints(curve, plan)).toBe(curve.points);
  expect(pooledPoints({ ...curve, setting: "trainer.updates=20" }, plan)).toHaveLength(14);
  expect(pooledPoints({ ...curve, setting: "trainer.updates=20 world.maxSteps=16" }, plan)).toBe(
    curve.points,
  );
});
