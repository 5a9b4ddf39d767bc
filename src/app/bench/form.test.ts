import { expect, test } from "vitest";
import { parsePlan } from "../../tasks/tasks.ts";
import { changedIn, formOf, numbersOf, paramsOf, planOf } from "./form.ts";
import { seeded } from "./own-teams.ts";

const planFor = (query, files) => parsePlan(planOf(formOf(new URLSearchParams(query)), files));

test("the untouched bench is stale replay at the protocol's size", () => {
  expect(planFor("")).toEqual(parsePlan({ task: "beacon", conditions: [{ attack: "stale" }] }));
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
});

test.each([
  ["episodes=0", /^episodes: must be a whole number/],
  ["episodes=", /^episodes: must be a whole number/],
  ["seeds=1.5", /^seeds\[0\]: must be a whole number/],
  ["seeds=", /^seeds: must be a list/],
  ["seeds=9-2", /^seeds: the range 9-2/],
  ["seeds=1-99999999999", /^seeds: the range/],
  ["seeds=21", /^seeds: shipped teams have seeds 1 to 20/],
  ["attack=nope", /unknown attack "nope"; use one of clean/],
  ["world.viewRadius=wide", /^world.viewRadius: must be a number/],
  ["sweep1=loss", /^sweep.loss: must be a list/],
  ["sweep1=loss&values1=0&sweep2=loss&values2=1", /^sweep: choose two different/],
  ["teams=own", /^teams: choose/],
])("%s is refused by the field's name", (query, message) => {
  expect(() => planFor(query)).toThrow(message);
});

test("the URL holds only what was changed", () => {
  expect(paramsOf({ attack: "stale", episodes: "10" })).toEqual({ attack: undefined, episodes: "10" });
  const form = formOf(new URLSearchParams("world.viewRadius=0.150&loss=0.1"));
  expect(changedIn(form, ["world.viewRadius", "loss"])).toEqual({ loss: "0" });
});

test("exported teams keep their seeds, and other files count from 1", () => {
  const seedsOf = (...names) => seeded(names.map((name) => ({ name }))).map(({ seed }) => seed);
  expect(seedsOf("blackout-21.safetensors", "blackout-7.safetensors")).toEqual([7, 21]);
  expect(seedsOf("blackout-7.safetensors", "plain-7.safetensors")).toEqual([1, 2]);
  expect(seedsOf("blackout-7.safetensors", "mine.safetensors")).toEqual([1, 2]);
});
