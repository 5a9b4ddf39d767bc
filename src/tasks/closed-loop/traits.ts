import { CONDITION_KEYS, type Row } from "../../stats/rows.ts";
import { TRAINER_SETTINGS } from "../../rl/settings.ts";
import type { World } from "../../worlds/world.ts";
import { STUDY_WORLD } from "../study/protocol.ts";
import { findPublished, published } from "../study/published.ts";
import { LEAST_EPISODES, LEAST_TEAMS } from "../study/verdicts.ts";
import type { Traits } from "../task.ts";
import { type ClosedLoopPlan, changedSettings } from "./plan.ts";

export const closedLoopTraits = (world: World): Traits<ClosedLoopPlan> => ({
  keys: ["training", "setting", ...CONDITION_KEYS, "monitor", "pooling"],
  measures: [
    "success",
    "return",
    "steps-to-catch",
    "harm",
    "defense-gain",
    "training-gain",
    "silent-failure",
    "flagged",
    "false-alarm",
    "detection-delay",
    "accepted",
    "auroc",
    "step-auroc",
    "tpr",
  ],
  fieldLabels: Object.fromEntries(
    Object.entries({ world: world.settings, trainer: TRAINER_SETTINGS }).flatMap(([part, settings]) =>
      Object.entries(settings).map(([name, { label }]) => [`${part}.${name}`, label]),
    ),
  ),

  rangeOf(plan, row) {
    if (row.measure === "steps-to-catch") return { low: 1, high: episodeLength(plan, row) };
    return row.measure === "detection-delay" ? { low: 0, high: episodeLength(plan, row) - 1 } : undefined;
  },

  whyTooSmall(plan, { measure, n }) {
    if (n < LEAST_TEAMS) return `A verdict needs at least ${LEAST_TEAMS} teams.`;
    const ofMonitors = ["auroc", "step-auroc", "tpr"].includes(measure);
    return (ofMonitors ? plan.monitorEpisodes : plan.episodes) < LEAST_EPISODES
      ? `A verdict needs at least ${LEAST_EPISODES} ${ofMonitors ? "monitor " : ""}episodes for each team.`
      : undefined;
  },

  published: {
    source: published.source,
    find: (plan, row) =>
      world === STUDY_WORLD && changedSettings(plan).length === 0
        ? findPublished(published.rows, row)
        : undefined,
  },

  shares(plan, other) {
    const agree = (part: "world" | "trainer"): boolean =>
      JSON.stringify(plan[part]) === JSON.stringify(other[part]);
    if (plan.task !== other.task || !agree("world")) return "nothing";
    // A seed names a team only where it also trained it.
    return agree("trainer") && ![plan.teams, other.teams].some(Array.isArray) ? "agents" : "world";
  },
});

function episodeLength({ world }: ClosedLoopPlan, { setting = "" }: Row): number {
  return Number(/\bworld\.maxSteps=(\d+)/.exec(setting)?.[1] ?? world.maxSteps);
}
