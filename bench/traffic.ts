import { readFileSync } from "node:fs";
import { MONITOR_STEPS } from "../src/tasks/study/protocol.ts";
import { scenesOf } from "../src/evaluation/scene.ts";
import { PROTOCOL_WORLD } from "../src/worlds/beacon/settings.ts";
import { Stage } from "../src/evaluation/stage.ts";
import { decodeTeam } from "../src/rl/team.ts";
import { MESSAGE_SIZE } from "../src/nn/networks.ts";
import { range } from "../src/stats/describe.ts";

/** What a shipped team's speaker sends in the monitors' episodes, as [episodes][steps]. */
export function beaconTraffic(set: "fit" | "test", count: number): Float32Array[][] {
  const team = decodeTeam(new Uint8Array(readFileSync("public/teams/blackout-1.safetensors")));
  const scenes = [...scenesOf(new Stage(team, 1, PROTOCOL_WORLD, count), set, count)];
  return scenes.flatMap(([, episodes]) =>
    episodes.map((episode) => range(MONITOR_STEPS).map((step) => episode.message(step))),
  );
}

/** Messages as a tensor of [...shape, 64]. */
export function tensorOf(
  messages: Float32Array[],
  shape = [messages.length],
): { shape: number[]; values: Float32Array } {
  const values = new Float32Array(messages.length * MESSAGE_SIZE);
  for (const [row, message] of messages.entries()) values.set(message, row * MESSAGE_SIZE);
  return { shape: [...shape, MESSAGE_SIZE], values };
}
