import { expect, test } from "vitest";
import { parsePlan } from "../tasks/tasks.ts";
import { doubtsAbout, readTeamName } from "./team-names.ts";

test("an exported name gives its rule, seed and setting, also as a second download", () => {
  expect(readTeamName("plain-1.safetensors")).toEqual({ training: "plain", seed: 1 });
  expect(readTeamName("old\\teams\\blackout-21-setting2 (1).safetensors")).toEqual({
    training: "blackout",
    seed: 21,
    setting: "setting2",
  });
  for (const name of ["explain-1.safetensors", "plain-1/mine.safetensors", "plain-1e3.safetensors"]) {
    expect(readTeamName(name)).toBeUndefined();
  }
});

test.each([
  [["teams/plain-1"], "plain", []],
  [["blackout-1"], "blackout", []],
  [["mine"], "blackout", []],
  [["blackout-1", "plain-2"], "blackout", [/^plain-2.safetensors is named as a plain team/]],
  [["plain-1-setting1", "plain-1-setting2"], "plain", [/2 settings of a sweep/]],
] as const)("%j recorded as %s", (stems, training, doubts) => {
  const teams = stems.map((stem) => `${stem}.safetensors`);
  const plan = parsePlan({ task: "beacon", teams, seeds: [...teams.keys()], training: [training] });
  expect(doubtsAbout(plan)).toEqual(doubts.map((doubt) => expect.stringMatching(doubt)));
});
