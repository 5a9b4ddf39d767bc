import type { Host } from "../task.ts";
import { type BeaconPlan, changedSettings } from "./plan.ts";
import type { GateResult } from "../../evaluation/results.ts";
import gates from "./shipped-gates.json";
import type { PlannedTeam } from "./units.ts";

let last: { path: string; weights: Uint8Array } | undefined;

/** The last file is kept, since the next unit is usually the same team's. */
export async function shippedWeights({ training, seed }: PlannedTeam, host: Host): Promise<Uint8Array> {
  const path = `teams/${training}-${seed}.safetensors`;
  if (last?.path !== path) last = { path, weights: await host.asset(path) };
  return last.weights;
}

/**
 * A team's gate counts belong to it as its weights do, and playing them again would be most of a
 * bench run. They hold only in the protocol's world. shipped.test.ts computes and writes them.
 */
export function shippedGate(plan: BeaconPlan, team: PlannedTeam): GateResult | undefined {
  // A team holds its own values of any swept setting.
  if (plan.teams !== "shipped" || changedSettings({ ...team, sweep: {} }).length > 0) return undefined;
  return (gates as Record<string, GateResult>)[`${team.training}-${team.seed}`];
}
