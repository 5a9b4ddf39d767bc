import type { ClosedLoopPlan } from "./closed-loop/plan.ts";
import type { Plan } from "./tasks.ts";

// These import no task, so that the first screen can ask them before any is loaded.

/** Whether a plan plays teams in a world. */
export function hasTeams(plan: Plan): plan is ClosedLoopPlan {
  return "teams" in plan;
}

export function trainsTeams(plan: Plan): plan is ClosedLoopPlan & { teams: "train" } {
  return hasTeams(plan) && plan.teams === "train";
}

/** Whether its teams are files of the user's own. */
export function hasOwnTeams(plan: Plan): plan is ClosedLoopPlan & { teams: string[] } {
  return hasTeams(plan) && Array.isArray(plan.teams);
}
