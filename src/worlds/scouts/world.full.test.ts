import { expect, test } from "vitest";
import { alarms } from "../../channel/alarms.ts";
import { attacks } from "../../channel/attacks.ts";
import { defenses } from "../../channel/defenses.ts";
import { fallbacks } from "../../channel/fallbacks.ts";
import { monitors } from "../../detection/catalog.ts";
import { runBeacon, testPlatform } from "../../runs/test-support.ts";
import { parsePlan } from "../../tasks/tasks.ts";
import { demoEpisode } from "../../tasks/closed-loop/demo.ts";
import { scouts } from "./world.ts";

const run = (fields) => runBeacon({ task: "scouts", ...fields });
const names = (catalog) => catalog.all().map(({ name }) => name);
const outcomes = (trials, condition) =>
  trials.filter((trial) => trial.condition === condition).map(({ steps, return: total }) => [steps, total]);

async function playBack(condition) {
  return demoEpisode(scouts, await testPlatform.asset("teams/scouts/blackout-1.safetensors"), condition, 3);
}

test("the attacker holds the first links, and leaves the others alone", async () => {
  const { held, steps } = await playBack({ attack: "foreign", links: 2 });
  expect(held).toEqual([true, true, false]);
  for (const { links } of steps)
    expect(links.map(({ origin }) => origin.kind)).toEqual(["recorded", "recorded", "live"]);
});

test("what a scout says depends on what the listener did", async () => {
  const [clean, misled] = await Promise.all([{ attack: "clean" }, { attack: "foreign" }].map(playBack));
  const said = ({ steps }, step) => steps[step].links[0].sent;
  expect(said(misled, 0)).toEqual(said(clean, 0));
  expect(said(misled, 4)).not.toEqual(said(clean, 4));
});

test("swap gives a link its neighbour's live frame, whose tag names another sender", async () => {
  const { steps } = await playBack({ attack: "swap", links: 1, defense: "mac" });
  for (const { links } of steps) {
    expect(links[0].received).toEqual(links[1].sent);
    expect(links.map(({ accepted }) => accepted)).toEqual([false, true, true]);
  }
});

test("a rejected link is left out of the mean, as a silent one is", async () => {
  const { trials } = await run({
    conditions: [
      { attack: "foreign", defense: "mac", links: 2 },
      { attack: "silence", links: 2 },
      { attack: "clean" },
    ],
  });
  const rejected = outcomes(trials, "foreign defense=mac links=2");
  expect(rejected).toHaveLength(40);
  expect(rejected).toEqual(outcomes(trials, "silence links=2"));
  expect(rejected).not.toEqual(outcomes(trials, "clean"));
  for (const trial of trials.slice(0, 40)) expect(trial.rejected).toBe(2 * trial.steps);
});

test("every attack, defense, fallback, alarm and monitor works here", async () => {
  const conditions = [
    ...names(attacks)
      .filter((attack) => attack !== "search" && attack !== "schedule")
      .map((attack) => ({ attack })),
    ...names(defenses).map((defense) => ({ attack: "delay", defense })),
    ...names(fallbacks).map((fallback) => ({ attack: "stale", defense: "mac", fallback })),
    ...names(alarms).map((alarm) => ({ attack: "splice", defense: "mac", alarm })),
  ];
  const distinct = [...new Set(conditions.map((one) => JSON.stringify(one)))].map((one) => JSON.parse(one));
  const { summary } = await run({
    conditions: distinct.filter(({ defense }) => defense !== "none"),
    monitors: names(monitors),
    episodes: 3,
    monitorEpisodes: 10,
  });
  const measured = summary.rows.filter(({ measure }) => ["success", "auroc"].includes(measure));
  expect(measured.length).toBeGreaterThan(distinct.length);
  expect(measured.filter(({ mean }) => mean === null)).toEqual([]);
  expect(summary.gates.filter(({ name, passed }) => name === "wire" && !passed)).toEqual([]);
});

test.each([
  [{ conditions: [{ attack: "swap" }] }, /"swap" does not apply here/],
  [{ monitors: ["agreement"] }, /"agreement" does not apply here/],
  [{ conditions: [{ attack: "stale", links: 2 }] }, /links/],
])("Beacon, with one link, says why it refuses %j", (fields, reason) => {
  expect(() => parsePlan({ task: "beacon", ...fields })).toThrow(reason);
});
