import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { playGateSet } from "../../evaluation/checks.ts";
import { beaconTask } from "./task.ts";
import { shippedGate } from "./shipped.ts";
import { Stage } from "../../evaluation/stage.ts";
import { decodeTeam } from "../../rl/team.ts";
import { plannedTeams } from "./units.ts";

const planOf = (fields) => beaconTask.parse({ task: "beacon", teams: "shipped", ...fields });

test("the shipped gate counts are those that the shipped teams play", async () => {
  const lines = plannedTeams(planOf({ training: ["blackout", "plain"] })).map(({ id, seed, world }) => {
    const team = decodeTeam(readFileSync(`public/teams/${id}.safetensors`));
    const { clean, silence } = playGateSet(new Stage(team, seed, world, 0));
    return `  "${id}": { "clean": ${clean}, "silence": ${silence} }`;
  });
  await expect(`{\n${lines.join(",\n")}\n}\n`).toMatchFileSnapshot("shipped-gates.json");
});

test("they are used only in the protocol's world", () => {
  const plan = planOf({ seeds: [1], sweep: { "world.viewRadius": [0.15, 0.2] } });
  expect(plannedTeams(plan).map((team) => shippedGate(plan, team) !== undefined)).toEqual([true, false]);
});
