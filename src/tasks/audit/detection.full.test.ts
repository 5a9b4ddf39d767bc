import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { mean, range } from "../../stats/describe.ts";
import { detectionRows } from "./detection.ts";

test("the intervals cover the true AUROC and TPR about 95% of the time", () => {
  const random = randomStream("coverage");
  const normals = (count, shift) => Float64Array.from(range(count), () => shift + random.normal());
  // For a shift of 2: Φ(2 / √2), and 1 − Φ(2.3263 − 2).
  const truths = [0.92135, 0.37208];
  const covered = range(150).map(() => {
    const suspects = new Map([["suspect", normals(100, 2)]]);
    const scores = { keys: {}, calibration: normals(500, 0), test: normals(100, 0), suspects, memory: 1 };
    const rows = detectionRows([scores], false, random);
    return truths.map((truth, i) => Number(rows[i].low <= truth && truth <= rows[i].high));
  });
  // 0.95 less three standard errors of 150 trials.
  for (const i of [0, 1]) expect(mean(covered.map((pair) => pair[i]))).toBeGreaterThan(0.896);
});
