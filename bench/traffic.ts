import { readFileSync } from "node:fs";
import { encodeSafetensors } from "../src/core/safetensors.ts";
import { WorldSystem } from "../src/evaluation/world/system.ts";
import { MONITOR_STEPS } from "../src/evaluation/sizes.ts";
import { decodeTeam } from "../src/rl/team-file.ts";
import { range } from "../src/stats/describe.ts";
import { beacon } from "../src/worlds/all.ts";
import { protocolValues } from "../src/worlds/world.ts";

/** What a shipped team's speaker sends in the monitors' episodes, as [episodes][steps]. */
export function beaconTraffic(name: "fit" | "test", count: number): Float32Array[][] {
  const team = decodeTeam(beacon, new Uint8Array(readFileSync("public/teams/blackout-1.safetensors")));
  const settings = protocolValues(beacon.settings);
  const system = new WorldSystem(beacon, settings, 1, team);
  return range(count)
    .flatMap((number) => system.episode(name, number).recorded ?? [])
    .map(({ message }) => range(MONITOR_STEPS).map(message));
}

/** The same as a safetensors file. */
export function beaconLog(name: "fit" | "test", count: number): Uint8Array {
  const episodes = beaconTraffic(name, count);
  return encodeSafetensors({ messages: tensorOf(episodes.flat(), [count, episodes[0].length]) });
}

/** Messages as a tensor of [...shape, dims]. */
export function tensorOf(
  messages: Float32Array[],
  shape = [messages.length],
): { shape: number[]; values: Float32Array } {
  const dims = messages[0].length;
  const values = new Float32Array(messages.length * dims);
  for (const [row, message] of messages.entries()) values.set(message, row * dims);
  return { shape: [...shape, dims], values };
}
