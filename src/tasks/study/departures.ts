import { conditionId } from "../conditions.ts";
import { type ClosedLoopPlan, changedSettings } from "../closed-loop/plan.ts";
import {
  STUDY_CONDITIONS,
  STUDY_EPISODES,
  STUDY_MONITOR_EPISODES,
  STUDY_MONITORS,
  STUDY_SEEDS,
  STUDY_WORLD,
} from "./protocol.ts";
import { worldOf } from "../../worlds/catalog.ts";
import { sweptConditions } from "../closed-loop/sweep.ts";

/** Every way in which a plan is not the preregistered study. */
export function departuresOf(plan: ClosedLoopPlan): string[] {
  const { seeds, episodes, monitors, monitorEpisodes } = plan;
  const settings = changedSettings(plan);
  const changed = settings.length > 0 ? [`It departs from the protocol in ${settings.join(", ")}.`] : [];
  const world = worldOf(plan);
  if (world !== STUDY_WORLD) return [`It is exploratory: the study did not have ${world.label}.`, ...changed];
  const conditions = sweptConditions(plan).map(conditionId);
  const studied = STUDY_CONDITIONS.map(conditionId);
  const covers = <Item>(ours: readonly Item[], needed: readonly Item[]): boolean =>
    needed.every((item) => ours.includes(item));
  const isWhole =
    covers(conditions, studied) &&
    covers(plan.training, ["blackout", "plain"]) &&
    covers(monitors, STUDY_MONITORS) &&
    plan.monitored.includes("blackout");
  return [
    ...changed,
    !(covers(studied, conditions) && covers(STUDY_MONITORS, monitors)) &&
      "It is exploratory: it has conditions or monitors that the study did not.",
    plan.training.includes("cut") && "It is exploratory: the study did not cut links in training.",
    Array.isArray(plan.teams) && "Its teams come from files, not from the protocol's training.",
    seeds.length !== STUDY_SEEDS.length
      ? `It has ${seeds.length} ${seeds.length === 1 ? "team" : "teams"} for each training rule, where the study has 20.`
      : !covers(seeds, STUDY_SEEDS) && "Its seeds are not the study's 1 to 20.",
    episodes !== STUDY_EPISODES &&
      `It plays ${episodes} episodes for each team, where the study plays ${STUDY_EPISODES}.`,
    monitors.length > 0 &&
      monitorEpisodes !== STUDY_MONITOR_EPISODES &&
      `Its monitors get ${monitorEpisodes} episodes, where the study's get ${STUDY_MONITOR_EPISODES}.`,
    !isWhole && "It has only some of the study's conditions, training rules and monitors.",
  ].filter((departure) => departure !== false);
}
