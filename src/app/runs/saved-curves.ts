import { checkpointCurve } from "../../rl/training-state.ts";
import { unsealCheckpoint } from "../../runs/checkpoint.ts";
import { hashOfPlan, type RunStore } from "../../runs/run-store.ts";
import type { ClosedLoopPlan } from "../../tasks/closed-loop/plan.ts";
import { plannedTeams, unitKey } from "../../tasks/closed-loop/units.ts";
import type { UnitProgress } from "../../tasks/task.ts";

/** The training curves of a stopped run's unfinished teams, which only their checkpoints hold. */
export async function savedCurves(
  plan: ClosedLoopPlan,
  store: RunStore,
): Promise<Pick<UnitProgress, "key" | "curve">[]> {
  const curves = [];
  for (const team of plannedTeams(plan)) {
    const key = unitKey("team", team);
    const stored = await store.checkpoint(key);
    const bytes = stored && unsealCheckpoint(`${hashOfPlan(plan)} ${key}`, stored);
    if (bytes) curves.push({ key, curve: checkpointCurve(bytes) });
  }
  return curves;
}
