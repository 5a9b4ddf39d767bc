import { type Condition, UNDEFENDED } from "../../channel/condition.ts";
import { range } from "../../stats/describe.ts";
import { beacon } from "../../worlds/all.ts";
import type { World } from "../../worlds/world.ts";

// The design of the published study. Its trainer is in rl/settings.ts.

export const STUDY_WORLD: World = beacon;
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
