import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { playGateSet } from "../../evaluation/checks.ts";
import { beaconTask } from "./task.ts";
import { gateKey, shippedGate } from "./shipped.ts";
import { Stage } from "../../evaluation/stage.ts";
import { decodeTeam } from "../../rl/team.ts";
import { plannedTeams } from "./units.ts";

const planOf = (fields) => beaconTask.parse({ task: "beacon", teams: "shipped", ...fields });

test("the shipped gate counts are those that the shipped teams play", async () => {
  const lines = plannedTeams(planOf({ training: ["blackout", "plain"] })).map(({ id, seed, world }) => {
    const weights = readFileSync(`public/teams/${id}.safetensors`);
    const { clean, silence } = playGateSet(new Stage(decodeTeam(weights), seed, world, 0));
    return `  "${gateKey(weights, seed)}": { "clean": ${clean}, "silence": ${silence} }`;
  });
  await expect(`{\n${lines.join(",\n")}\n}\n`).toMatchFileSnapshot("shipped-gates.json");
});

test.each([
  ["the shipped team", {}, "blackout-1", true, true],
  ["another world", { world: { viewRadius: 0.2 } }, "blackout-1", true, false],
  ["other weights under its name", {}, "blackout-2", true, false],
  ["a host that is verifying", {}, "blackout-1", false, false],
])("whether they are used for %s", async (_, fields, file, cache, isUsed) => {
  const plan = planOf({ seeds: [1], ...fields });
  const host = {
    asset: async () => readFileSync(`public/teams/${file}.safetensors`),
    allowsCache: async () => cache,
  };
  expect((await shippedGate(plan, plannedTeams(plan)[0], host)) !== undefined).toBe(isUsed);
});
