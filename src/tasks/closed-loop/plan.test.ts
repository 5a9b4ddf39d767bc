import { expect, test } from "vitest";
import { presets } from "../presets.ts";
import { parsePlan, unitsOf } from "../tasks.ts";
import { range } from "../../stats/describe.ts";
import { InputError } from "../../core/input-error.ts";
import { departuresOf } from "../study/departures.ts";
import { withReferences } from "./references.ts";
import { sweptConditions, sweptVariants } from "./sweep.ts";

const parse = (fields) => parsePlan({ task: "beacon", ...fields });
const only = (condition) => ({ conditions: [{ attack: "clean", ...condition }] });

test("a bare plan gets the study's defaults, and completing it again changes nothing", () => {
  const plan = parse({});
  expect(plan).toMatchObject({ format: 1, teams: "shipped", training: ["blackout"], episodes: 2000 });
  expect([plan.seeds.length, plan.conditions.length, plan.trainer.updates]).toEqual([20, 10, 489]);
  expect(JSON.stringify(parsePlan(JSON.parse(JSON.stringify(plan))))).toBe(JSON.stringify(plan));
});

test("teams are trained where none are shipped", () => {
  expect(parse({ seeds: [21] }).teams).toBe("train");
  expect(parse({ world: { viewRadius: 0.2 } }).teams).toBe("train");
});

test("a name has one spelling", () => {
  expect(parse(only({ attack: "delay", defense: "mac-age:05" })).conditions[0]).toMatchObject({
    attack: "delay:5",
    defense: "mac-age:5",
  });
});

test.each([
  [{ task: "bacon" }, /^task: must be one of beacon/],
  [{ episodes: 0 }, /^episodes: must be a whole number from 1 to/],
  [{ episodes: "9" }, /^episodes: must be a whole number/],
  [{ seeds: [1, 2.5] }, /^seeds\[1\]: must be a whole number from 0/],
  [{ seeds: [3, 3] }, /^seeds: lists 3 twice/],
  [{ seeds: [] }, /^seeds: must be a list of 1 to/],
  [{ episode: 5 }, /unknown field "episode"; use .*episodes/],
  [{ format: 2 }, /^format: must be 1/],
  [only({ attack: "stail" }), /^conditions\[0\].attack: unknown attack "stail"; use one of clean, stale/],
  [only({ attack: "delay:-1" }), /delay in steps must be a whole number from 0/],
  [only({ attack: "delay:" }), /delay in steps must be a whole number/],
  [only({ attack: "stale:2" }), /takes no parameter/],
  [
    only({ defense: "hmac" }),
    /^conditions\[0\].defense: unknown defense "hmac"; use one of none, mac.*gate:MONITOR/,
  ],
  [only({ defense: "gate:magic" }), /unknown monitor "magic"; use one of knn/],
  [only({ loss: 2 }), /^conditions\[0\].loss: must be a number from 0 to 1/],
  [{ world: { viewRadius: 0 } }, /^world.viewRadius: must be a number from 0.001/],
  [{ seeds: [21], teams: "shipped" }, /^seeds: shipped teams have seeds 1 to 20, not 21/],
  [{ teams: "shipped", trainer: { updates: 3 } }, /^trainer.updates: has no effect/],
  [{ teams: ["a.safetensors"] }, /^teams: must list one file for each of the 20 seeds/],
  [{ monitored: ["plain"] }, /^monitored: must be among/],
  [{ episodes: 10_000_000 }, /^episodes: .* too many to store/],
  [{ seeds: range(1000), trainer: { updates: 20_000, environments: 2048, horizon: 32 } }, /days on one core/],
  [
    { ...only({}), sweep: { attack: [1] } },
    /^sweep.attack: needs a condition whose attack takes a parameter/,
  ],
  [{ sweep: { attack: [1.5] } }, /^sweep: in "delay:1.5"/],
  [{ sweep: { speed: [1] } }, /^sweep: unknown field "speed"; use attack/],
])("refusal %#: %j", (fields, message) => {
  expect(() => parse(fields)).toThrow(message);
  expect(() => parse(fields)).toThrow(InputError);
});

test("a sweep runs every combination, and a condition with no parameter once", () => {
  const plan = parse({
    conditions: [{ attack: "clean" }, { attack: "delay", defense: "mac-age" }],
    sweep: { attack: [1, 2], defense: [0, 3], "world.viewRadius": [0.1, 0.2] },
  });
  expect(sweptConditions(plan).map(({ attack, defense }) => `${attack} ${defense}`)).toEqual([
    "clean none",
    "delay:1 mac-age:0",
    "delay:1 mac-age:3",
    "delay:2 mac-age:0",
    "delay:2 mac-age:3",
  ]);
  expect(sweptVariants(plan).map(({ world, setting }) => [world.viewRadius, setting])).toEqual([
    [0.1, "world.viewRadius=0.1"],
    [0.2, "world.viewRadius=0.2"],
  ]);
});

test("only the study itself passes for the preregistered run", () => {
  const departures = (fields) => departuresOf(parse({ ...presets.study, ...fields }));
  expect(departures({})).toEqual([]);
  for (const [fields, reason] of [
    [{ seeds: [1, 2, 3] }, /3 teams/],
    [{ seeds: range(20) }, /seeds are not the study's/],
    [{ episodes: 1999 }, /1999 episodes/],
    [{ monitorEpisodes: 10 }, /monitors get 10/],
    [{ trainer: { updates: 10 } }, /trainer.updates/],
    [{ sweep: { "world.maxSteps": [50] } }, /world.maxSteps/],
    [{ training: ["blackout"] }, /only some/],
    [{ monitors: [...presets.study.monitors, "repeat"] }, /exploratory/],
  ]) {
    expect(departures(fields)).toEqual([expect.stringMatching(reason)]);
  }
});

test("reference conditions follow a plan's own, whose units keep their keys and meaning", () => {
  const sweep = { attack: [2, 9], loss: [0, 0.1], "world.viewRadius": [0.1, 0.2] };
  const plan = parsePlan({ task: "beacon", seeds: [1], conditions: [{ attack: "delay" }], sweep });
  const labelsOf = (some) => Object.fromEntries(unitsOf(some).map(({ key, trials }) => [key, trials]));
  expect(labelsOf(withReferences(plan))).toMatchObject(labelsOf(plan));
  expect(sweptConditions(withReferences(plan)).slice(4)).toMatchObject([
    { attack: "clean", defense: "none", loss: 0 },
    { attack: "delay:2", defense: "mac", loss: 0 },
    { attack: "delay:9", defense: "mac", loss: 0 },
    { attack: "clean", defense: "none", loss: 0.1 },
    { attack: "delay:2", defense: "mac", loss: 0.1 },
    { attack: "delay:9", defense: "mac", loss: 0.1 },
  ]);
});

test("a design is spelled only where it is not the world's own, and brings its own teams and settings", () => {
  expect(parsePlan({ task: "beacon", memory: false, algorithm: "a2c" })).toEqual(
    parsePlan({ task: "beacon" }),
  );
  expect(parsePlan({ task: "reference", algorithm: "ppo" })).not.toHaveProperty("algorithm");
  expect(parsePlan({ task: "beacon" }).trainer).not.toHaveProperty("epochs");
  const ppo = parsePlan({ task: "beacon", algorithm: "ppo" });
  expect(ppo).toMatchObject({
    algorithm: "ppo",
    teams: "shipped",
    trainer: { epochs: 4 },
    seeds: { length: 10 },
  });
  expect(parsePlan(ppo)).toEqual(ppo);
  expect(parsePlan({ task: "beacon", memory: true, training: ["cut"] }).teams).toBe("shipped");
  expect(parsePlan({ task: "beacon", training: ["cut"] }).teams).toBe("train");
  expect(parsePlan({ task: "beacon", memory: true, algorithm: "ppo" }).teams).toBe("train");
  expect(() => parsePlan({ task: "beacon", algorithm: "dqn" })).toThrow("algorithm: must be one of a2c, ppo");
  expect(() => parsePlan({ task: "beacon", trainer: { epochs: 2 } })).toThrow('unknown field "epochs"');
});
