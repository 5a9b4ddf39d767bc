import { type Attack, attacks } from "../../channel/attacks.ts";
import type { Found, HasDefinitions } from "../../channel/catalog.ts";
import { type Condition, findAlarm, findDefense, withLinks } from "../../channel/condition.ts";
import { conditionId } from "../conditions.ts";
import type { TrainerSettings } from "../../rl/settings.ts";
import { worldOf } from "../../worlds/catalog.ts";
import type { Settings } from "../../worlds/world.ts";

/** For each axis, the values that it takes. A sweep runs every combination. */
export type Sweep = Record<string, number[]>;

/** The axes that replace the parameter of a name, as in "delay:N". */
export const NAME_AXES = {
  attack: (spec: string, plan: HasDefinitions): Found<Attack> => attacks.find(spec, plan),
  defense: findDefense,
  alarm: findAlarm,
};
export type NameAxis = keyof typeof NAME_AXES;

export function isNameAxis(axis: string): axis is NameAxis {
  return Object.hasOwn(NAME_AXES, axis);
}

/** The plan's conditions at every point of the sweep. One with no such parameter runs once. */
export function sweptConditions(
  plan: { task: string; conditions: Condition[]; sweep: Sweep } & HasDefinitions,
): Condition[] {
  let conditions = plan.conditions;
  for (const [axis, values] of Object.entries(plan.sweep)) {
    if (axis.includes(".")) continue;
    conditions = conditions.flatMap((condition) => {
      if (!isNameAxis(axis)) return values.map((value) => ({ ...condition, [axis]: value }));
      const find = NAME_AXES[axis];
      const { item } = find(condition[axis], plan);
      if (!item.parameter) return condition;
      return values.map((value) => ({ ...condition, [axis]: find(`${item.name}:${value}`, plan).spec }));
    });
  }
  conditions = conditions.map((condition) => withLinks(condition, worldOf(plan).speakers.length));
  return [...new Map(conditions.map((condition) => [conditionId(condition), condition])).values()];
}

/** A world and a trainer. Each has teams of its own. */
export interface Variant {
  world: Settings;
  trainer: TrainerSettings;
  /** What the sweep changed, such as "world.viewRadius=0.1". */
  setting?: string;
}

export function sweptVariants({ world, trainer, sweep }: Variant & { sweep: Sweep }): Variant[] {
  let variants: Variant[] = [{ world, trainer }];
  for (const [axis, values] of Object.entries(sweep)) {
    const [part, name] = axis.split(".");
    if (part !== "world" && part !== "trainer") continue;
    variants = variants.flatMap((variant) =>
      values.map((value) => ({
        ...variant,
        [part]: { ...variant[part], [name]: value },
        setting: `${variant.setting ? `${variant.setting} ` : ""}${axis}=${value}`,
      })),
    );
  }
  return variants;
}
