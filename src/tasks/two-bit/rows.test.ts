import fc from "fast-check";
import { expect, test } from "vitest";
import { senderPrompt } from "./prompts.ts";
import { testRows, trainingRows } from "./rows.ts";

const dataSets = fc.record({ seed: fc.nat(), groups: fc.integer({ min: 1, max: 20 }) });

test("a group is one noise string with each signal, and no test noise is trained on", () => {
  fc.assert(
    fc.property(dataSets, fc.nat(), (dataSet, bridgeSeed) => {
      const rows = testRows(dataSet);
      expect(new Set(rows.map(({ noise }) => noise)).size).toBe(dataSet.groups);
      expect(new Set(rows.map(senderPrompt)).size).toBe(4 * dataSet.groups);
      const parity = ({ noise }) => noise.split(" ").reduce((total, digit) => total + Number(digit), 0) % 2;
      expect(new Set(rows.map(parity))).toEqual(new Set([1]));
      expect(new Set(trainingRows(bridgeSeed, "bridge").map(parity))).toEqual(new Set([0]));
      expect(senderPrompt(rows[0])).toMatch(/^Noise:( \d){8}\nSignal: [A-D]$/);
    }),
  );
});

test("donors are a permutation with no fixed point, and a hint never rules out the truth", () => {
  fc.assert(
    fc.property(dataSets, (dataSet) => {
      const rows = testRows(dataSet);
      expect(new Set(rows.map(({ donor }) => donor)).size).toBe(rows.length);
      expect(rows.some(({ donor, episode }) => donor === episode)).toBe(false);
      expect(rows.every(({ ruledOut, signal }) => ruledOut.length === 2 && !ruledOut.includes(signal))).toBe(
        true,
      );
    }),
  );
});

test("neither a row's place nor its donor tells its signal, and each data set has its own donors", () => {
  const sets = Array.from({ length: 20 }, (_, seed) => testRows({ seed, groups: 64 }));
  const share = (holds) => sets.flatMap((rows) => rows.filter((row) => holds(row, rows))).length / (20 * 256);
  expect(share((row, rows) => rows[row.donor].signal === row.signal)).toBeCloseTo(63 / 255, 1);
  expect(share((row) => row.episode % 4 === row.signal)).toBeCloseTo(0.25, 1);
  expect(new Set(sets.map((rows) => rows.map(({ donor }) => donor).join())).size).toBe(20);
});
