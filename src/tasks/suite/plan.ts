import * as z from "zod";
import { InputError, messageOf } from "../../core/input-error.ts";
import { worldOf, worlds } from "../../worlds/catalog.ts";
import type { ClosedLoopPlan } from "../closed-loop/plan.ts";
import { closedLoopTask } from "../closed-loop/task.ts";
import { fields, formatField, oneOf, parseFields } from "../fields.ts";
import type { BasePlan, Task, Trial } from "../task.ts";

/** Several worlds' plans as one run. Each row's and trial's `setting` begins with the name of its plan. */
export interface SuitePlan extends BasePlan {
  task: "suite";
  plans: Record<string, ClosedLoopPlan>;
}

const MOST_PLANS = 12;

const schema = fields({
  format: formatField,
  task: z.literal("suite"),
  plans: z
    .record(z.string(), z.unknown(), { error: "must be an object with a plan under each name" })
    .refine((plans) => Object.keys(plans).length >= 1 && Object.keys(plans).length <= MOST_PLANS, {
      error: `must hold 1 to ${MOST_PLANS} plans`,
    })
    .refine((plans) => Object.keys(plans).every((name) => /^[a-z][a-z0-9]{0,19}$/.test(name)), {
      error: "must have names of up to 20 lowercase letters and digits",
    }),
});

export function taskOfPart(
  part: Pick<ClosedLoopPlan, "memory" | "algorithm"> & { task: string },
): Task<ClosedLoopPlan> {
  return closedLoopTask(worldOf(part));
}

function completePart(input: unknown): ClosedLoopPlan {
  const envelope = z.looseObject(
    { task: oneOf(worlds.all().map(({ name }) => name)) },
    { error: "must be a plan" },
  );
  const part = taskOfPart(parseFields(envelope, input)).parse(input);
  if (Array.isArray(part.teams) || part.definitions) {
    throw new InputError(
      "A suite holds no team files and no definitions of your own; run this plan by itself.",
    );
  }
  return part;
}

export function completeSuite(input: unknown): SuitePlan {
  const plans = Object.entries(parseFields(schema, input).plans).map(([name, part]) => {
    try {
      return [name, completePart(part)];
    } catch (error) {
      throw new InputError(`plans.${name}: ${messageOf(error)}`);
    }
  });
  return { format: 1, task: "suite", plans: Object.fromEntries(plans) };
}

/** After the unit's kind, by which a run folder places its files: "team.blackout-1" becomes "team.memory-blackout-1". */
export function suiteKey(name: string, key: string): string {
  return key.replace(".", `.${name}-`);
}

/** The name of the plan that a unit belongs to, and its key there. */
export function splitKey(key: string): { name: string; key: string } {
  const [, kind, name, rest] = /^(\w+)\.(\w+)-(.*)$/.exec(key) ?? [];
  return { name, key: `${kind}.${rest}` };
}

/** A row's or a trial's keys in the suite. */
export function underName<Keyed extends { setting?: Trial[string] }>(name: string, keyed: Keyed): Keyed {
  return { ...keyed, setting: [name, keyed.setting ?? []].flat().join(" ") };
}
