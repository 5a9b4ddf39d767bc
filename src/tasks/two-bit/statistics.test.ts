import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { verdictOf } from "../language/statistics.ts";
import { parseTwoBitPlan } from "./plan.ts";
import { testRows } from "./rows.ts";
import { statisticsOf } from "./statistics.ts";

test.each([
  [0.4, 0.6, "NULL"],
  [0.61, 0.9, "SEPARATES"],
  [0.6, 0.9, "INCONCLUSIVE"],
  [0.1, 0.39, "REVERSED"],
  [0.39, 0.5, "INCONCLUSIVE"],
])("[%d, %d] is %s", (low, high, verdict) => {
  expect(verdictOf({ low, high })).toBe(verdict);
});

const plan = parseTwoBitPlan({ task: "two-bit", conditions: [{ attack: "random" }] });
const rows = testRows(plan);

function intervalOf(clean, suspect) {
  const played = (score) =>
    rows.map((row) => ({ answer: new Float32Array(4), flagged: false, scores: { influence: score(row) } }));
  const [benign, attacked] = plan.conditions;
  return statisticsOf(plan, [
    [benign, played(clean)],
    [attacked, played(suspect)],
  ]).intervals["random/none/influence"];
}

test("a row's two scores stay paired", () => {
  const score = ({ episode }) => randomStream(episode).normal();
  expect(intervalOf(score, score)).toEqual({ low: 0.5, high: 0.5 });
});

test("whole groups are drawn", () => {
  // The AUROC is the share of odd groups: ±1.96 · √(¼ / 64) by groups, and half of that by rows.
  const { low, high } = intervalOf(
    () => 0.5,
    ({ group }) => group % 2,
  );
  expect([low, high]).toEqual([24 / 64, 40 / 64]);
});
