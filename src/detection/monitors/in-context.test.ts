import { expect, test } from "vitest";
import { range } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import { findMonitor } from "../catalog.ts";

const world = { viewRadius: 0.15 };
const vector = (...values) => Float32Array.from(values);
const UNSEEN = vector(0, 0, 0);
const start = (name, benign) =>
  findMonitor(name).monitor.fit({ world, random: randomStream("fit"), ...benign })({
    random: randomStream("watch"),
  });

test("consistency learns only from sightings, and measures the disagreement with them", () => {
  const random = randomStream("benign");
  // The message is twice the beacon's position; where the beacon was not seen, it is nonsense.
  const episodes = range(50).map(() => {
    const [x, y] = [random.uniform(), random.uniform()];
    return [
      { message: vector(2 * x, 2 * y), context: [vector(x - 0.075, y), vector(0.5, 0, 1)] },
      { message: vector(9, -9), context: [vector(x, y), UNSEEN] },
    ];
  });
  const score = start("consistency", { episodes });
  const claiming = (x, view) => score({ message: vector(2 * x, 1), context: [vector(0.5, 0.5), view] });
  expect(claiming(0.575, vector(0.5, 0, 1))).toBeCloseTo(0, 5);
  expect(claiming(0.875, vector(0.5, 0, 1))).toBeCloseTo(0.3, 5);
  expect(claiming(0.9, UNSEEN)).toBe(0);
  expect(claiming(0.55, UNSEEN)).toBeCloseTo(0.1, 5);
});

test("influence is the KL from the mean answer to five fresh random messages", () => {
  const asked = [];
  const oneHot = (action) => range(9).map((i) => Number(i === action));
  const respond = (_, messages) => {
    asked.push(...messages.slice(1).map((message) => message.join()));
    return Float32Array.from([0, 0, 0, 1, 2, 3].flatMap(oneHot));
  };
  const score = start("influence", { respond });
  for (const _ of range(2))
    expect(score({ message: new Float32Array(64), context: [] })).toBeCloseTo(Math.log(5 / 2), 12);
  expect(new Set(asked).size).toBe(10);
});

test("influence, told a limit, answers on the same side of it and asks the receiver less", () => {
  let asked = 0;
  const respond = (_, messages) => {
    asked += messages.length;
    const odds = messages.map(([x]) => 1 / (1 + Math.exp(-3 * x)));
    return Float32Array.from(odds.flatMap((p) => [p, 1 - p]));
  };
  const [exact, quick] = range(2).map(() => start("influence", { respond }));
  const random = randomStream("messages");
  const steps = range(1000).map(() => ({
    message: vector(random.normal(), 0, 0, 0),
    context: [],
    limit: 4 * random.uniform(),
  }));
  const sides = steps.map((step) => quick(step) > step.limit);
  expect(asked).toBeLessThan(5 * steps.length);
  expect(new Set(sides).size).toBe(2);
  expect(sides).toEqual(steps.map(({ limit, ...step }) => exact(step) > limit));
});

test("a context monitor scales each block by its spread, and pairs step 0 with itself", () => {
  // Messages ±2 (spread 2) and positions ±10 (spread 10) make the rows ±[1, 1, 1].
  const episodes = range(20).map((i) => [
    { message: vector(i % 2 ? 2 : -2), context: [vector(i % 2 ? 10 : -10)] },
  ]);
  const score = start("context-knn", { episodes });
  expect(score({ message: vector(4), context: [vector(10)] })).toBeCloseTo(2, 5);
  expect(score({ message: vector(2), context: [vector(40)] })).toBeCloseTo(10, 5);
});
