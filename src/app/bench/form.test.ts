import { expect, test } from "vitest";
import { parsePlan } from "../../tasks/tasks.ts";
import { nameOf, settingsOf } from "./describe.ts";
import { changedIn, formFor, formOf, inWorld, paramsOf, withTeamsOf, worldOfGroup } from "./form.ts";
import { listOf, numbersOf } from "./numbers.ts";
import { groupsOfFiles, groupsOfRun } from "./own-teams.ts";
import { planOf } from "./plan.ts";

const formAt = (query) => formOf(new URLSearchParams(query));
const planFor = (query, group?) => planOf(formAt(query), group);
const files = (...stems) => stems.map((stem) => ({ name: `${stem}.safetensors`, bytes: new Uint8Array(1) }));
const seedsIn = (groups) =>
  Object.fromEntries(groups.map(({ id, teams }) => [id, teams.map(({ seed }) => seed)]));

test("the untouched bench is stale replay and its clean twin at the protocol's size", () => {
  const conditions = [{ attack: "clean" }, { attack: "stale" }];
  expect(planFor("")).toEqual(parsePlan({ task: "beacon", conditions }));
  expect(planFor("clean=no").conditions).toHaveLength(1);
});

test("teams with no shipped result also play the clean channel", () => {
  expect(planFor("teams=train&defense=mac")).toMatchObject({
    seeds: [21, 22],
    conditions: [
      { attack: "clean", defense: "mac" },
      { attack: "stale", defense: "mac" },
    ],
  });
  expect(planFor("teams=train&attack=clean").conditions).toHaveLength(1);
});

test("trainer settings count only for new teams", () => {
  expect(planFor("trainer.updates=9").trainer.updates).toBe(489);
  expect(planFor("trainer.updates=9&teams=train").trainer.updates).toBe(9);
});

test("lists take ranges, decimals and exponents", () => {
  expect(numbersOf(" 1 - 3, 7.5;1e-3 9–10", "seeds")).toEqual([1, 2, 3, 7.5, 0.001, 9, 10]);
  expect(numbersOf("0.1-0.7 by 0.2, 10-25by10", "loss")).toEqual([0.1, 0.3, 0.5, 0.7, 10, 20]);
  expect(listOf([1, 2, 3, 7.5, 8.5, 9, 10, 4])).toBe("1-3, 7.5, 8.5, 9-10, 4");
});

test.each([
  ["episodes=0", /^Episodes a team: must be a whole number/],
  ["episodes=", /^Episodes a team: must be a whole number/],
  ["seeds=1.5", /^Seeds: must be a whole number/],
  ["seeds=", /^Seeds: must be a list/],
  ["seeds=1 to 5", /^Seeds: “to” is neither a number nor a range such as “1-5”/],
  ["seeds=9-2", /^Seeds: the range 9-2/],
  ["seeds=1-99999999999", /^Seeds: the range/],
  ["seeds=21", /^Seeds: shipped teams have seeds 1 to 20/],
  ["attack=nope", /^Attack: unknown attack "nope"; use one of clean/],
  ["loss=2&clean=yes", /^Loss: must be a number from 0 to 1/],
  ["monitorEpisodes=1", /^Episodes to fit and to test a monitor: must be/],
  ["world.viewRadius=wide", /^View radius: must be a number/],
  ["sweep1=loss", /^Values \(Loss\): must be a list/],
  ["sweep2=world.viewRadius&values2=0.1,9", /^Second values \(View radius\): must be a number/],
  ["sweep1=loss&values1=0.1-0.5", /^Values \(Loss\): the range 0.1-0.5 needs a step, as in/],
  ["sweep1=loss&values1=0-1 by 0", /^Values \(Loss\): the range 0-1 must go upwards/],
  ["sweep1=loss&values1=0&sweep2=loss&values2=1", /^Sweep: choose two different/],
  ["teams=own", /^Teams: choose/],
  ["world=mars", /unknown world "mars"; use one of beacon/],
  ["links=2", /^Links held: must be a whole number from 0 to 1/],
  ["world=scouts&links=4", /^Links held: must be a whole number from 0 to 3/],
  ["world=scouts&world.sightNoise=9", /^Scouts’ sight noise: must be a number/],
  ["attack=swap", /^Attack: "swap" does not apply here: it needs several senders/],
])("%s is refused by the control's label", (query, message) => {
  expect(() => planFor(query)).toThrow(message);
});

test("the URL holds only what was changed", () => {
  expect(paramsOf({ attack: "stale", episodes: "10" })).toEqual({ attack: undefined, episodes: "10" });
  const form = formOf(new URLSearchParams("world.viewRadius=0.150&loss=0.1"));
  expect(changedIn(form, ["world.viewRadius", "loss"])).toEqual({ loss: "0" });
});

const VARIED = [
  "",
  "world.maxSteps=200",
  "world.maxSteps=100",
  "episodes=200",
  "clean=no",
  "seeds=2-21&teams=train",
  "seeds=3,1,2",
  "seeds=4-6",
  "training=plain",
  "monitors=knn,pca",
  "monitors=knn,pca&pooling=cusum",
  "monitors=knn,pca&monitorEpisodes=50",
  "attack=clean&defense=mac-age:5&fallback=hold&loss=0.25",
  "teams=train&trainer.learningRate=1e-7",
  "attack=delay:5&sweep1=attack&values1=1-3&sweep2=loss&values2=0-1 by 0.5",
  "attack=delay:5&sweep1=attack&values1=1-4",
  "world=scouts",
  "world=scouts&links=1",
  "world=scouts&attack=swap&links=2&monitors=agreement",
  "world=scouts&world.sightNoise=0.3",
  "world=scouts&sweep1=links&values1=1-3",
];

test.each(VARIED)("the run of “%s” opens on a bench that gives its plan", (query) => {
  expect(planOf(formFor(planFor(query)))).toEqual(planFor(query));
});

test("a change of world keeps the condition, and leaves behind what belonged to the last world", () => {
  const address = (form) => JSON.parse(JSON.stringify(paramsOf(form)));
  const scouts = formAt(
    "world=scouts&defense=mac&links=2&seeds=3&teams=own&from=id&world.viewRadius=0.3&sweep1=links&values1=1&sweep2=loss&values2=0.1",
  );
  expect(address(inWorld(scouts, "beacon"))).toEqual({ defense: "mac", sweep2: "loss", values2: "0.1" });
  expect(address(inWorld(formAt("teams=train&seeds=15"), "scouts"))).toEqual({
    world: "scouts",
    teams: "train",
  });
  expect(planOf(withTeamsOf(formAt("attack=foreign"), planFor("world=scouts&seeds=2"), "id"))).toEqual(
    planFor("world=scouts&seeds=2&attack=foreign"),
  );
});

test("runs that differ are named apart, and show their settings with values", () => {
  expect(new Set(VARIED.map((query) => nameOf(planFor(query)))).size).toBe(VARIED.length);
  expect(nameOf(planFor(""))).toBe("Stale replay · 20 shipped teams");
  expect(settingsOf(planFor("world.maxSteps=200&sweep1=loss&values1=0,0.5"))).toEqual([
    { label: "Steps in an episode", value: "200", protocol: "50" },
    { label: "Loss swept over", value: "0, 0.5" },
  ]);
});

test("exported teams keep their seeds and are grouped as trained, and other files count from 1", () => {
  const groups = groupsOfFiles(
    files("blackout-21", "blackout-7", "plain-7", "plain-7-setting2", "mine", "yours"),
  );
  expect(seedsIn(groups)).toEqual({ blackout: [7, 21], plain: [7], "plain setting2": [7], other: [1, 2] });
  expect(seedsIn(groupsOfFiles(files("plain-7", "plain-7 (1)")))).toEqual({ plain: [1, 2] });
});

test("a file's name gives its rule, and the form gives that of any other file", () => {
  expect(planFor("teams=own", groupsOfFiles(files("plain-1"))[0]).training).toEqual(["plain"]);
  expect(planFor("teams=own&training=plain", groupsOfFiles(files("blackout-1"))[0]).training).toEqual([
    "blackout",
  ]);
  expect(planFor("teams=own&training=plain", groupsOfFiles(files("mine"))[0]).training).toEqual(["plain"]);
});

test("a sweep's teams are kept a setting at a time, in the world that trained them", () => {
  const query = "teams=train&sweep1=trainer.updates&values1=2&sweep2=world.viewRadius&values2=0.1,0.2";
  const stored = files("blackout-21-setting1", "blackout-22-setting1", "blackout-22-setting2");
  const groups = groupsOfRun(planFor(query), stored);
  expect(Object.values(seedsIn(groups))).toEqual([[21, 22], [22]]);
  const kept = planOf(withTeamsOf(formAt(query), planFor(query), "id"), groups[0]);
  expect([kept.seeds, kept.sweep, kept.world.viewRadius]).toEqual([[21, 22], {}, 0.1]);
  expect(worldOfGroup(groups[1].id)).toEqual({ "world.viewRadius": "0.2" });
});

test("ready-made teams are held once, however many worlds they played in", () => {
  const plan = planFor(
    "teams=own&training=plain&sweep1=world.maxSteps&values1=9,10",
    groupsOfFiles(files("mine"))[0],
  );
  expect(groupsOfRun(plan, files("plain-1-setting1", "plain-1-setting2"))).toMatchObject([
    { training: "plain", teams: [{ name: "mine.safetensors", seed: 1 }] },
  ]);
});

test("a run of kept teams is named after the settings that trained them", () => {
  const [group] = groupsOfRun(planFor("teams=train&trainer.updates=100"), files("blackout-21"));
  expect(nameOf(planFor("teams=own", group), group.setting)).toBe(
    "Stale replay · 1 own team (trained with Updates 100)",
  );
});
