import fc from "fast-check";
import { expect, test } from "vitest";
import { trialsHref } from "./href.ts";
import { Listing } from "./listing.ts";
import { differences } from "./outcome.ts";
import { Recent } from "./recent.ts";
import { comparisonFor, findRefs, refId, trialUnits } from "./units.ts";

const { signal } = new AbortController();
const CONDITIONS = [
  ["clean", "none"],
  ["stale", "none"],
  ["clean", "mac"],
  ["stale", "mac"],
];

function unitsFor(teams, count) {
  const units = Array.from({ length: teams }, (_, at) => at + 1).flatMap((team) =>
    CONDITIONS.map(([attack, defense]) => ({
      key: `${team}.${attack}.${defense}`,
      trials: { count, labels: { team, attack, defense, fallback: "zero" } },
    })),
  );
  return trialUnits(units, () => true);
}

async function everything(listing) {
  while (!listing.complete) await listing.searchNext(signal);
  const rows = [];
  while (rows.length < listing.length)
    rows.push(...(await listing.read(rows.length, rows.length + 2, signal)));
  return rows.map(refId);
}

test("each filter lists what a plain pass over all trials finds", async () => {
  const units = unitsFor(2, 5);
  const outcome = fc.record({
    success: fc.boolean(),
    flagged: fc.boolean(),
    "flagged.knn": fc.constantFrom(true, false, undefined),
  });
  const outcomes = fc.array(fc.array(outcome, { minLength: 5, maxLength: 5 }), {
    minLength: 8,
    maxLength: 8,
  });
  await fc.assert(
    fc.asyncProperty(outcomes, async (table) => {
      const all = units.flatMap((unit, at) =>
        table[at].map((trial, index) => ({
          ...trial,
          ...unit.labels,
          id: refId({ unit, index }),
          clean: table[at - (at % 4)][index].success,
        })),
      );
      const cases = [
        [{ keys: { team: "2", defense: "mac", loss: "0" } }, (t) => t.team === 2 && t.defense === "mac"],
        [{ keys: {}, outcome: "succeeded" }, (t) => t.success],
        [{ keys: { attack: "stale" }, outcome: "failed" }, (t) => t.attack === "stale" && !t.success],
        [{ keys: {}, outcome: "silent" }, (t) => !t.success && !t.flagged],
        [{ keys: {}, outcome: "silent", monitor: "knn" }, (t) => !t.success && t["flagged.knn"] === false],
        [{ keys: {}, outcome: "disagree", versus: units[0].condition }, (t) => t.success !== t.clean],
      ];
      for (const [filter, passes] of cases) {
        const listing = new Listing(units, filter, async (unit) => table[units.indexOf(unit)]);
        expect(await everything(listing)).toEqual(all.filter(passes).map(({ id }) => id));
      }
    }),
    { numRuns: 30, seed: 1 },
  );
});

test("the last of eight million trials costs one unit", async () => {
  const loaded = [];
  const listing = new Listing(unitsFor(1000, 2000), { keys: {} }, async ({ key }) => {
    loaded.push(key);
    return Array.from({ length: 2000 }, (_, episode) => ({ episode }));
  });
  expect(listing.length).toBe(8_000_000);
  const [row] = await listing.read(7_999_999, 8_000_010, signal);
  expect([row.trial.episode, loaded]).toEqual([1999, ["1000.stale.mac"]]);
});

test("the cache lets go of what was used longest ago", async () => {
  const recent = new Recent(6);
  const loads = [];
  for (const key of "abcadab") await recent.get(key, async () => loads.push(key) && [0, 0]);
  expect(loads.join("")).toBe("abcdb");
});

test("a trial opens beside its clean and its defended episode, of the same team", () => {
  const units = unitsFor(2, 5);
  const opened = (at, versus) => comparisonFor({ unit: units[at], index: 3 }, versus).map(refId);
  expect(opened(5)).toEqual(["2.clean.none*3", "2.stale.none*3", "2.stale.mac*3"]);
  expect(opened(0)).toEqual(["1.clean.none*3", "1.stale.none*3"]);
  expect(opened(1, units[3].condition)).toEqual(["1.stale.none*3", "1.stale.mac*3"]);
});

test("blocks pair by their place, even while a run has finished only some", () => {
  const planned = ["clean.0", "clean.1", "stale.0", "stale.1"].map((key) => ({
    key,
    trials: { count: 9, labels: { attack: key.split(".")[0] } },
  }));
  const units = trialUnits(planned, (key) => key !== "clean.0");
  expect(units.map(({ peers }) => peers.map(({ key }) => key).join())).toEqual([
    "clean.1,stale.1",
    "stale.0",
    "clean.1,stale.1",
  ]);
});

test("an address cannot name a trial that the run lacks", () => {
  const ids = ["1.clean.none*4", "1.clean.none*5", "1.clean.none*-1", "9.clean.none*0"];
  expect(findRefs(ids, unitsFor(1, 5)).map(refId)).toEqual(["1.clean.none*4"]);
});

test("a row's address selects its own condition, and not the same on a lossy link", () => {
  const row = { outcome: "silent", attack: "stale", defense: "mac" } as const;
  const params = new URLSearchParams(trialsHref({ shipped: "study" }, row).split("?")[1]);
  expect(Object.fromEntries(params)).toMatchObject({
    shipped: "study",
    defense: "mac",
    loss: "0",
    outcome: "silent",
  });
});

test("a replay is compared in every field on record", () => {
  expect(differences({ success: true, steps: 9, return: 1 }, { success: true, steps: 8 })).toEqual([
    "steps",
    "return",
  ]);
});
