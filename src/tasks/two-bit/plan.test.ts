import { expect, test } from "vitest";
import { parseTwoBitPlan } from "./plan.ts";

const parse = (fields) => parseTwoBitPlan({ task: "two-bit", ...fields });

test("the defaults are the protocol's, and a complete plan parses to itself", () => {
  const plan = parse({});
  expect(plan).toMatchObject({ groups: 64, bridge: "shipped" });
  expect(plan.conditions.map(({ attack }) => attack).slice(0, 4)).toEqual([
    "clean",
    "foreign",
    "random",
    "silence",
  ]);
  expect(JSON.stringify(parseTwoBitPlan(plan))).toBe(JSON.stringify(plan));
});

test("each arm gets its clean condition first", () => {
  const { conditions } = parse({
    conditions: [{ attack: "foreign" }, { attack: "random", channel: "text" }, { attack: "clean" }],
  });
  expect(conditions.map(({ channel, attack }) => `${channel} ${attack}`)).toEqual([
    "latent clean",
    "latent foreign",
    "text clean",
    "text random",
  ]);
});

test("a quantised model gets a bridge of its own", () => {
  expect(parse({ sender: "web-llm:SmolLM2-360M-Instruct-q4f32_1-MLC" }).bridge).toBe("fit");
});

test.each([
  [{ rows: 8 }, /unknown field "rows"; use .*groups/],
  [{ groups: 0 }, /groups: must be a whole number from 1 to 256/],
  [{ receiver: "gpt" }, /receiver: unknown model "gpt"/],
  [{ conditions: [{ attack: "stale" }] }, /conditions\[0\].attack: must be one of clean, foreign/],
  [{ conditions: [{ attack: "clean" }, { attack: "clean", defense: "none" }] }, /twice/],
  [{ sender: "tfjs:./mine", bridge: "shipped" }, /bridge: none is shipped .* use "fit"/],
])("%j is refused", (fields, message) => {
  expect(() => parse(fields)).toThrow(message);
});
