import type * as z from "zod";
import { attacks } from "../channel/attacks.ts";
import { type Condition, findAlarm, findDefense, monitorIn, UNDEFENDED } from "../channel/condition.ts";
import { fallbacks } from "../channel/fallbacks.ts";
import { fields, named, numberIn } from "./fields.ts";
import type { RowKeys } from "./summary.ts";

/** A plan's condition. `spellMonitor` knows the task's monitors, which a defense or an alarm may name. */
export function conditionField(spellMonitor: (name: string) => string): z.ZodType<Condition> {
  const mayNameMonitor = (find: (spec: string) => { spec: string }): z.ZodType<string> =>
    named((spec) => {
      const found = find(spec).spec;
      const monitor = monitorIn(found);
      return monitor === undefined ? found : `${found.split(":")[0]}:${spellMonitor(monitor)}`;
    });
  return fields({
    attack: named((spec) => attacks.find(spec).spec),
    defense: mayNameMonitor(findDefense).default(UNDEFENDED.defense),
    fallback: named((spec) => fallbacks.find(spec).spec).default(UNDEFENDED.fallback),
    alarm: mayNameMonitor(findAlarm).default(UNDEFENDED.alarm),
    loss: numberIn(0, 1).default(UNDEFENDED.loss),
    jitter: numberIn(0, 0.95).default(UNDEFENDED.jitter),
  });
}

/** A condition as rows and trials spell it. */
export function conditionKeys({ attack, defense, fallback, alarm, loss, jitter }: Condition): RowKeys {
  return {
    attack,
    defense,
    fallback,
    ...(alarm !== UNDEFENDED.alarm && { alarm }),
    ...(loss > 0 && { loss }),
    ...(jitter > 0 && { jitter }),
  };
}

/** Equal for equal conditions. */
export function conditionId(condition: Condition): string {
  return JSON.stringify(conditionKeys(condition));
}
