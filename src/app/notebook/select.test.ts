import { expect, test } from "vitest";
import { row, rows, runNamed } from "./select.ts";

const summary = {
  rows: [
    { measure: "success", training: "plain", attack: "stale", defense: "none", mean: 1 },
    { measure: "success", training: "blackout", attack: "stale", defense: "mac", mean: 2 },
    { measure: "success", training: "blackout", attack: "stale", defense: "none", loss: 0.1, mean: 3 },
    { measure: "success", training: "blackout", attack: "stale", defense: "none", mean: 4 },
    { measure: "success", training: "blackout", attack: "clean", defense: "none", mean: 5 },
    { measure: "auroc", attack: "stale", monitor: "knn", pooling: "min", mean: 6 },
    { measure: "auroc", attack: "stale", monitor: "knn", mean: 7 },
  ],
};

test("a key that is left out means its default", () => {
  expect(row(summary, { measure: "success", attack: "stale" }).mean).toBe(4);
  expect(row(summary, { measure: "success", attack: "stale", loss: 0.1 }).mean).toBe(3);
  expect(row(summary, { measure: "auroc" }).mean).toBe(7);
});

test("keys that name no row, or several, are refused", () => {
  expect(() => row(summary, { measure: "success" })).toThrow("Name one attack: stale, clean.");
  expect(() => row(summary, { attack: "foreign" })).toThrow("No row");
  expect(() => rows(summary, { atack: "stale" })).toThrow('no key "atack"');
});

test("a list means any of its values, and null that the key is absent", () => {
  const means = (keys) => rows(summary, keys).map(({ mean }) => mean);
  expect(means({ defense: ["mac", "none"], attack: "stale", loss: 0 })).toEqual([1, 2, 4]);
  expect(means({ measure: "auroc", pooling: null })).toEqual([7]);
});

test("a name that two stored runs share is refused with their ids, and an id outranks a name", () => {
  const records = [
    { id: "c3", name: "a1", created: 3 },
    { id: "b2", name: "Stale", created: 2 },
    { id: "a1", name: "Stale", created: 1 },
  ];
  expect(() => runNamed(records, "Stale")).toThrow(/^2 stored runs are named "Stale".*"b2" \(.*"a1" \(/);
  expect(runNamed(records, "a1").created).toBe(1);
  expect(runNamed(records.slice(0, 2), "Stale").id).toBe("b2");
  expect(() => runNamed([], "Stale")).toThrow("This browser has none.");
});
