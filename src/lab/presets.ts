import { defensesPlan } from "../beacon/defense-experiments.ts";
import { STUDY_MONITORS } from "../beacon/protocol.ts";

/** Plans that can be run by name. Each has its committed result in results/<name>/. */
export const presets: Record<string, object> = {
  study: {
    task: "beacon",
    training: ["blackout", "plain"],
    teams: "train",
    monitors: STUDY_MONITORS,
    monitored: ["blackout"],
    fieldTable: true,
  },
  defenses: defensesPlan,
};
