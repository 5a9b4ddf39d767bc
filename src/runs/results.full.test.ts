import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { ClosedLoopPlan } from "../tasks/closed-loop/plan.ts";
import { presets } from "../tasks/presets.ts";
import { findPublished, published } from "../tasks/study/published.ts";
import { parsePlan } from "../tasks/tasks.ts";
import { memoryStore } from "./run-store.ts";
import { runPlan } from "./run.ts";
import { runBeacon, testPlatform } from "./test-support.ts";

const committed = (name) => JSON.parse(readFileSync(`results/${name}/summary.json`, "utf8"));

/** Team 1's value in each row that has one, by the row's keys. */
function firstTeam({ rows }) {
  return Object.fromEntries(
    rows.flatMap(({ mean: _mean, low: _low, high: _high, level: _level, n: _n, ...row }) => {
      const { perTeam, teams, verdict: _verdict, reason: _reason, ...keys } = row;
      return teams.includes(1) ? [[JSON.stringify(keys), perTeam[teams.indexOf(1)]]] : [];
    }),
  );
}

function expectAsCommitted(summary, name) {
  const values = firstTeam(summary);
  expect(Object.keys(values).length).toBeGreaterThan(summary.plan.conditions?.length ?? 10);
  expect(firstTeam(committed(name))).toMatchObject(values);
}

/** That row depends on which replays were played, so a run of only some cannot give it. */
const withoutRobust = (summary) => ({
  ...summary,
  rows: summary.rows.filter(({ measure }) => measure !== "robust-success"),
});

test.each(Object.keys(presets))("results/%s is a finished run of its preset, with no failed gate", (name) => {
  const { plan, digest, gates } = committed(name);
  expect(plan).toEqual(parsePlan(presets[name]));
  expect(digest).toHaveLength(64);
  expect(gates.filter(({ passed }) => passed === false)).toEqual([]);
});

describe("the committed study", () => {
  test("has a row for every published one", () => {
    const matched = new Set(committed("study").rows.map((row) => findPublished(published.rows, row)));
    expect(published.rows.filter((row) => !matched.has(row))).toEqual([]);
  });

  test("is what its first team gives, trained again from nothing", { timeout: 300_000 }, async () => {
    const { plan } = committed("study");
    const { store, summary } = await runBeacon({ ...plan, seeds: [1], training: ["blackout"] });
    const weights = await store.data("team.blackout-1");
    expect(readFileSync("public/teams/blackout-1.safetensors").equals(weights)).toBe(true);
    expectAsCommitted(summary, "study");
    // Pinned, so that no new attack, defense or monitor can change a trial of the study.
    expect(summary.digest).toBe("50f4f1e0450133c04c76b5308b40721e3f0aafc1ab0a816312da930c89c037b2");
  });
});

test("the committed defenses are what their first team gives, in every seventh condition", async () => {
  const { plan } = committed("defenses");
  const conditions = plan.conditions.filter((_, place) => place % 7 === 0);
  const { summary } = await runBeacon({ ...plan, seeds: [1], conditions, monitors: ["consistency"] });
  expectAsCommitted(withoutRobust(summary), "defenses");
});

test("the committed worst cases are what searching their first team again gives", {
  timeout: 120_000,
}, async () => {
  const { plan, replays } = committed("worst-case");
  const conditions = plan.conditions.filter(
    ({ attack, alarm }) => alarm === "monitor:combined" && ["clean", "search"].includes(attack),
  );
  const { summary } = await runBeacon({ ...plan, seeds: [1], conditions });
  expectAsCommitted(withoutRobust(summary), "worst-case");
  expect(replays).toContainEqual(summary.replays[0]);
});

test("the committed Scouts are what their first team gives", async () => {
  const { summary } = await runBeacon({ ...committed("scouts").plan, seeds: [1] });
  expectAsCommitted(summary, "scouts");
});

test.each(["worlds", "recovery"])(
  "results/%s is what each plan's first team gives, searches and new training apart",
  async (name) => {
    const plans = Object.entries<ClosedLoopPlan>(committed(name).plan.plans)
      .filter(([, plan]) => plan.teams !== "train")
      .map(([part, plan]) => [
        part,
        { ...plan, seeds: [1], conditions: plan.conditions.filter(({ attack }) => attack !== "search") },
      ]);
    const plan = parsePlan({ task: "suite", plans: Object.fromEntries(plans) });
    const summary = await runPlan({ plan, platform: testPlatform, store: memoryStore() });
    expectAsCommitted(withoutRobust(summary), name);
  },
);
