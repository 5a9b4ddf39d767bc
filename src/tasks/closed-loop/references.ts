import { UNDEFENDED } from "../../channel/condition.ts";
import type { BeaconPlan } from "./plan.ts";
import { sweptConditions } from "./sweep.ts";

/**
 * The plan, followed by the conditions that its trials are best set beside: no attack, and each attack with
 * no defense and with the MAC. Its own units keep their keys.
 */
export function withReferences(plan: BeaconPlan): BeaconPlan {
  const own = sweptConditions(plan);
  const attacks = own.map(({ attack }) => attack).filter((attack) => attack !== "clean");
  const references = (attacks.length > 0 ? attacks : ["stale"]).flatMap((attack) => [
    { ...UNDEFENDED, attack },
    { ...UNDEFENDED, attack, defense: "mac" },
  ]);
  return {
    ...plan,
    conditions: [...own, { ...UNDEFENDED, attack: "clean" }, ...references],
    // The other axes are spelled out in the conditions now.
    sweep: Object.fromEntries(Object.entries(plan.sweep).filter(([axis]) => axis.includes("."))),
  };
}
