import * as z from "zod";
import { InputError, messageOf } from "../core/input-error.ts";

// Schemas whose every refusal says what is allowed, for the plans of all tasks.

export function numberIn(min: number, max: number, whole = false): z.ZodNumber {
  const error = `must be a ${whole ? "whole " : ""}number from ${min} to ${max}`;
  return z
    .number({ error })
    .refine((value) => value >= min && value <= max && (!whole || Number.isInteger(value)), { error });
}

export function oneOf<const Names extends readonly string[]>(names: Names): z.ZodType<Names[number]> {
  return z.enum(names, { error: `must be one of ${names.join(", ")}` }) as z.ZodType<Names[number]>;
}

export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const valid = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `unknown field "${issue.keys[0]}"; use ${valid}`
        : `must be an object with some of the fields ${valid}`,
  });
}

/** A list with no repeats. */
export function setOf<Item extends z.ZodType>(item: Item, min: number, max: number): z.ZodArray<Item> {
  const error = `must be a list of ${min} to ${max} items`;
  return z
    .array(item, { error })
    .min(min, { error })
    .max(max, { error })
    .superRefine((items, context) => {
      const seen = new Set<string>();
      const repeat = items
        .map((value) => JSON.stringify(value))
        .find((text) => seen.size === seen.add(text).size);
      if (repeat) context.addIssue({ code: "custom", message: `lists ${repeat} twice` });
    });
}

/** A name that `spell` knows, in its one spelling. `spell` throws for any other. */
export function named(spell: (name: string) => string): z.ZodType<string> {
  return z.string({ error: "must be a name in quotes" }).transform((name, context) => {
    try {
      return spell(name);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
      return z.NEVER;
    }
  });
}

export const formatField = z
  .literal(1, { error: "must be 1; a later format needs a later Replay Lab" })
  .default(1);

/** The largest plan that is allowed holds under half as many. */
const MOST_VALUES = 50_000;

/** A schema describes every fault of a list, which for millions of items takes all memory. */
function checkValueCount(input: unknown): void {
  const values = [input];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const inner: unknown[] = Array.isArray(value) ? value : Object.values(value);
    if (values.length + inner.length > MOST_VALUES) {
      throw new InputError(
        `plan: is too large; it may hold at most ${MOST_VALUES.toLocaleString("en")} values.`,
      );
    }
    values.push(...inner);
  }
}

/** Parses, or throws an InputError that names the first field at fault. */
export function parseFields<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  checkValueCount(input);
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(`${z.core.toDotPath(path) || "plan"}: ${message}.`);
}
