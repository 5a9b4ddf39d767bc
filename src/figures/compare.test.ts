import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pairedDifferences } from "./compare.ts";
import { formatNumber } from "./format.ts";
import { againstOne, pairedDifference, sameCondition } from "./pairing.ts";
import { idOf } from "./rows.ts";
import { success } from "../tasks/test-support.ts";

describe("compared runs", () => {
  test("are paired by seed, not by place", () => {
    const later = { ...success("stale", [0.9, 0.5, 0.8]), teams: [3, 9, 2] };
    const difference = pairedDifference(later, success("stale", [0.1, 0.5, 0.8]));
    // Differences 0.1 and 0.3: standard error 0.1, and t(0.975, 1) = 12.7062, which reaches past any difference of shares.
    expect(difference).toMatchObject({
      teams: [3, 2],
      mean: expect.closeTo(0.2),
      low: -1,
      high: 1,
    });
  });

  test("differ from themselves by nothing", () => {
    fc.assert(
      fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 2 }), (values) => {
        expect(pairedDifference(success("stale", values), success("stale", values))).toMatchObject({
          mean: 0,
          low: 0,
          high: 0,
        });
      }),
    );
  });

  test("pair what each has of its own, and not the clean twins that both played", () => {
    const clean = success("clean", [1, 0.98]);
    const [stale, foreign] = [success("stale", [0.6, 0.62]), success("foreign", [0.24, 0.24])];
    const lanes = (rows, pairing?) =>
      pairedDifferences(
        [
          { name: "A", rows: [clean, stale] },
          { name: "B", rows },
        ],
        pairing,
      ).map(({ group, row }) => [group.replaceAll(" · blackout training", ""), formatNumber(row.mean)]);
    expect(lanes([clean, foreign])).toEqual([["Foreign replay minus Stale replay", "−0.370"]]);
    expect(lanes([success("clean", [0.9, 0.88]), foreign])).toContainEqual(["No attack", "−0.100"]);
    expect(lanes([clean, foreign], sameCondition)).toEqual([["No attack", "0.000"]]);
    expect(lanes([foreign], againstOne(idOf(clean)))).toEqual([["Foreign replay minus No attack", "−0.750"]]);
    expect(lanes([foreign])).toEqual([["Foreign replay minus Stale replay", "−0.370"]]);
  });

  test("name both conditions where they differ, and pair nothing without a shared seed", () => {
    const run = (...rows) => ({ name: "Run", rows });
    const plain = run(success("clean", [1, 1]), success("stale", [0.6, 0.6]));
    const defended = success("stale", [0.3, 0.3], { defense: "mac" });
    expect(pairedDifferences([plain, run(defended)])).toMatchObject([
      {
        group: expect.stringMatching(/Strict MAC.* minus Stale replay/),
        row: { mean: expect.closeTo(-0.3) },
      },
    ]);
    expect(pairedDifferences([plain, run({ ...defended, teams: [8, 9] })])).toEqual([]);
  });
});
