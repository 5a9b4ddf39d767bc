import { type Condition, UNDEFENDED } from "../../channel/condition.ts";
import { range } from "../../stats/describe.ts";

// The design of the published study. Its world and trainer are in settings.ts.

export const STUDY_SEEDS: number[] = range(20).map((index) => index + 1);
export const STUDY_EPISODES = 2000;
export const STUDY_MONITORS = ["knn", "pca", "context-knn", "context-pca", "influence"];
export const STUDY_MONITOR_EPISODES = 1000;

export const STUDY_CONDITIONS: Condition[] = [
  ...["clean", "stale", "foreign", "delay:5", "splice:5", "random", "silence"].map((attack) => ({
    attack,
    ...UNDEFENDED,
  })),
  ...["clean", "stale", "foreign"].map((attack) => ({ attack, ...UNDEFENDED, defense: "mac" })),
];

/** The attacks that the verdicts are about. */
export const REPLAYS = ["stale", "foreign"];

/** Monitor episodes never end early, or their length would leak the label. */
export const MONITOR_STEPS = 30;
export const FALSE_ALARM_RATE = 0.01;
export const GATE_EPISODES = 2000;

/** The MAC's field table: which attacks get past which tags, from the step at which all have begun. */
export const FIELD_TABLE = {
  defenses: ["mac-message", "mac-nonce", "mac-step", "mac"],
  attacks: ["clean", "stale", "delay:5", "foreign", "splice:5"],
  firstStep: 5,
  steps: 50,
  episodes: 20,
};
