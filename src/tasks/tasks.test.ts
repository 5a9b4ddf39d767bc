import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runBeacon } from "../runs/test-support.ts";
import { measureNamed } from "../stats/measures.ts";
import { ROW_KEYS } from "../stats/rows.ts";
import { presets } from "./presets.ts";
import { parsePlan, summarize, taskOf, withinLimits } from "./tasks.ts";

const committed = (name) => JSON.parse(readFileSync(`results/${name}/summary.json`, "utf8"));

test("every interval of two teams lies inside its measure's range, and holds its mean", async () => {
  const { summary } = await runBeacon({
    seeds: [1, 2],
    teams: "shipped",
    episodes: 8,
    monitors: ["consistency"],
    conditions: [{ attack: "clean" }, { attack: "foreign" }, { attack: "foreign", defense: "mac" }],
    sweep: { "world.maxSteps": [40, 50] },
  });
  const bounded = summary.rows.filter(({ low }) => low !== null);
  for (const { measure, setting, low, mean, high } of bounded) {
    const range = measureNamed(measure).range;
    const most = range.high === Infinity && measure !== "return" ? Number(setting.slice(-2)) : range.high;
    expect([range.low, low, mean, high, most]).toEqual(
      [range.low, low, mean, high, most].sort((a, b) => a - b),
    );
  }
  const clippedAtZero = new Set(
    bounded.filter(({ low, mean }) => low === 0 && mean > 0).map(({ measure }) => measure),
  );
  expect([...clippedAtZero]).toEqual(expect.arrayContaining(["success", "silent-failure"]));
});

test("a two-bit run of under 16 groups gets no verdict", () => {
  const { plan, rows } = committed("two-bit-variants");
  const verdicts = (groups) => withinLimits({ ...plan, groups }, rows).filter(({ verdict }) => verdict);
  expect(verdicts(16).length).toBeGreaterThan(0);
  expect(verdicts(15)).toEqual([]);
});

test.each(Object.keys(presets))(
  "the rows of %s have only what its task declares, and are pending until computed",
  (name) => {
    const plan = parsePlan(presets[name]);
    const { keys, measures } = taskOf(plan);
    const { rows } = summarize(plan, new Map());
    expect(measures).toEqual(expect.arrayContaining([...new Set(rows.map(({ measure }) => measure))]));
    expect(keys).toEqual(expect.arrayContaining(ROW_KEYS.filter((key) => rows.some((row) => key in row))));
    expect(rows.filter(({ pending }) => !pending)).toEqual([]);
  },
);
