import { type Condition, UNDEFENDED } from "../channel/condition.ts";
import { conditionKeys } from "../study/conditions.ts";
import { STUDY_MONITOR_EPISODES } from "./protocol.ts";
import { type BeaconReplay, replayEpisode } from "./replay.ts";
import { PROTOCOL_WORLD, type WorldSettings } from "./settings.ts";
import { Stage } from "./stage.ts";
import { decodeTeam } from "./team.ts";

/** One episode of seed 1, played on the spot for show. `attack` may also be part of a condition. */
export function demoEpisode(
  weights: Uint8Array,
  attack: string | (Partial<Condition> & { attack: string }),
  episode: number,
  world: WorldSettings = PROTOCOL_WORLD,
): BeaconReplay {
  const condition = { ...UNDEFENDED, ...(typeof attack === "string" ? { attack } : attack) };
  const stage = new Stage(decodeTeam(weights), 1, world, STUDY_MONITOR_EPISODES);
  return replayEpisode(stage, {
    condition,
    episode,
    labels: { ...conditionKeys(condition) },
    monitors: [],
    stored: [],
  });
}
