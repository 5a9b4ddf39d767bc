import { UNDEFENDED } from "../../channel/condition.ts";
import type { ClosedLoopPlan } from "./plan.ts";
import { sweptConditions } from "./sweep.ts";

/**
 * The plan, followed by the conditions that its trials are best set beside: the study's, and then each of its own
 * with no attack, and with its defense taken away or the MAC put in. Its own units keep their keys, and links
 * name the others by theirs, so add to the end only.
 */
export function withReferences(plan: ClosedLoopPlan): ClosedLoopPlan {
  const own = sweptConditions(plan);
  const attacks = own.map(({ attack }) => attack).filter((attack) => attack !== "clean");
  const references = (attacks.length > 0 ? attacks : ["stale"]).flatMap((attack) => [
    { ...UNDEFENDED, attack },
    { ...UNDEFENDED, attack, defense: "mac" },
  ]);
  const twins = own.flatMap((condition) => {
    if (condition.attack === "clean") return attacks.length > 0 ? [] : { ...condition, attack: "stale" };
    const { fallback, alarm } = UNDEFENDED;
    const defense = condition.defense === "none" ? "mac" : "none";
    return [
      { ...condition, attack: "clean" },
      { ...condition, defense, fallback, alarm },
    ];
  });
  return {
    ...plan,
    conditions: [...own, { ...UNDEFENDED, attack: "clean" }, ...references, ...twins],
    // The other axes are spelled out in the conditions now.
    sweep: Object.fromEntries(Object.entries(plan.sweep).filter(([axis]) => axis.includes("."))),
  };
}
