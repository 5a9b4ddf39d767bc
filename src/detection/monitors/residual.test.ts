import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { range } from "../../stats/describe.ts";
import { auroc } from "../../stats/roc.ts";
import { NothingToFit } from "../monitor.ts";
import { residual } from "./residual.ts";

const vector = (values) => Float32Array.from(values);

/** Steps whose message is `say` of three hidden numbers, and whose context is `show` of them. */
function traffic(name, count, say, show) {
  const random = randomStream(name);
  return range(count).map(() => {
    const hidden = range(3).map(() => random.normal());
    return {
      message: vector(say(hidden).map((x) => x + 0.05 * random.normal())),
      context: [vector(show(hidden))],
    };
  });
}

function scores(say, show, fitSteps = 600) {
  const fitted = residual.fit({ episodes: [traffic("fit", fitSteps, say, show)], random: randomStream("r") });
  const live = traffic("test", 200, say, show);
  const replayed = live.map((step, i) => ({ ...step, message: live.at(i - 1).message }));
  return [live, replayed].map((steps) => steps.map(fitted({})));
}

const linear = ([a, b, c]) => [a + b, b - c, c];
const same = (hidden) => hidden;

test.each([
  ["a linear message", linear, same],
  ["a product", ([a, b, c]) => [a * b, c * c], same],
  ["a context too wide to fit whole", linear, (hidden) => range(200).map((i) => hidden[i % 3] * (i + 1))],
])("tells a replay from the live message: %s", (_, say, show) => {
  expect(auroc(...scores(say, show))).toBeGreaterThan(0.97);
});

test("does not depend on the units of a column, or on one that is constant", () => {
  const plain = scores(linear, same).flat();
  const rescaled = scores(linear, ([a, b, c]) => [0.1, 1e20 * a, -1e-20 * b, 1.8 * c + 32, 0]).flat();
  rescaled.forEach((score, i) => expect(score / plain[i]).toBeCloseTo(1, 2));
});

test("a context that says nothing leaves it at chance, with finite scores", () => {
  expect(auroc(...scores(linear, () => [7]))).toBe(0.5);
  const steps = range(30).map(() => ({ message: vector([1]), context: [vector([2])] }));
  const score = residual.fit({ episodes: [steps], random: randomStream("r") })({});
  expect([1, 3].map((x) => score({ message: vector([x]), context: [vector([5])] }))).toEqual([0, 4]);
});

test("says what it lacks", () => {
  expect(() => scores(linear, same, 19)).toThrow(NothingToFit);
  expect(() => scores(linear, () => [])).toThrow("needs a context");
});
