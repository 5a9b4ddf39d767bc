import { type Condition, UNDEFENDED } from "../../channel/condition.ts";
import { conditionKeys } from "../conditions.ts";
import { STUDY_MONITOR_EPISODES } from "../study/protocol.ts";
import { type Playback, playBack } from "../../evaluation/playback.ts";
import { PROTOCOL_WORLD, type WorldSettings } from "../../worlds/beacon/settings.ts";
import { Stage } from "../../evaluation/stage.ts";
import { decodeTeam } from "../../rl/team.ts";

/** One episode of seed 1, played on the spot for show. `attack` may also be part of a condition. */
export function demoEpisode(
  weights: Uint8Array,
  attack: string | (Partial<Condition> & { attack: string }),
  episode: number,
  world: WorldSettings = PROTOCOL_WORLD,
): Playback {
  const condition = { ...UNDEFENDED, ...(typeof attack === "string" ? { attack } : attack) };
  const stage = new Stage(decodeTeam(weights), 1, world, STUDY_MONITOR_EPISODES);
  return playBack(stage, {
    condition,
    episode,
    labels: { ...conditionKeys(condition) },
    monitors: [],
    stored: [],
  });
}
