import { expect, test } from "vitest";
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
  [["teams/plain-1"], "plain", true, []],
  [["blackout-1"], "blackout", false, []],
  [["mine"], "blackout", true, []],
  [["mine"], "blackout", false, [/does not say how its teams were trained/]],
  [["blackout-1", "plain-2"], "blackout", false, [/^plain-2.safetensors is named as a plain team/]],
  [["plain-1-setting1", "plain-1-setting2"], "plain", true, [/2 settings of a sweep/]],
] as const)("%j recorded as %s, stated: %s", (stems, training, isStated, doubts) => {
  const paths = stems.map((stem) => `${stem}.safetensors`);
  expect(doubtsAbout(paths, training, isStated)).toEqual(doubts.map((doubt) => expect.stringMatching(doubt)));
});
