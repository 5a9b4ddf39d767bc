import { InputError, messageOf } from "../core/input-error.ts";
import type { Definition, Parameter } from "./catalog.ts";

/** Already names the definition at fault, so the guard of a definition that called that one lets it by. */
class Blamed extends InputError {}

/** What an error says of a value that a definition gave. */
export function shown(value: unknown): string {
  if (value === undefined) return "nothing";
  if (value instanceof Promise) {
    // Left alone, its rejection would end the process with a second, unnamed error.
    value.catch(() => {});
    return "a Promise (it may not be async)";
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return isList(value) ? "a list" : "an object";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : `${value as number}`;
}

export function isList(value: unknown): value is ArrayLike<number> {
  return Array.isArray(value) || value instanceof Float32Array || value instanceof Float64Array;
}

export function isRecord(value: unknown): boolean {
  return typeof value === "object" && value !== null && !isList(value) && !(value instanceof Promise);
}

/** When a definition was called: at a step, or at a moment such as "in start". */
export type When = number | string;

/** Stands between the lab and one of the user's definitions, and names it in every refusal. */
export class Guard {
  constructor(
    private readonly kind: string,
    private readonly name: string,
  ) {}

  refuse(fault: string, when?: When, cause?: unknown): never {
    const moment = when === undefined ? "" : `, ${typeof when === "number" ? `at step ${when}` : when},`;
    throw new Blamed(`The ${this.kind} "${this.name}"${moment} ${fault.replace(/\.$/, "")}.`, { cause });
  }

  call<Result>(when: When, action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      // The subclasses of InputError mean something to a caller, as NothingToFit does.
      if (error instanceof InputError && error.constructor !== InputError) throw error;
      return this.refuse(`failed: ${messageOf(error)}`, when, error);
    }
  }

  /** Calls what must give a function. */
  begin<Next>(when: When, action: () => Next): Next {
    const next = this.call(when, action);
    return typeof next === "function" ? next : this.refuse(`returned ${shown(next)}, not a function`, when);
  }

  /** The method as it is now, whatever later happens to its object. */
  method<Item, Name extends keyof Item & string>(item: Item, name: Name): NonNullable<Item[Name]> {
    const method = item[name];
    return typeof method === "function" ? method.bind(item) : this.refuse(`needs a ${name} function`);
  }

  /** Null passes for false, since `frame && …` gives it. */
  truth(value: unknown, what: string, when: When): boolean {
    if (typeof value === "boolean" || value === null || value === 0 || value === 1) return Boolean(value);
    return this.refuse(`${what} ${shown(value)}, not true or false`, when);
  }

  finite(numbers: ArrayLike<number>, what: string, when: When): void {
    for (let i = 0; i < numbers.length; i++) {
      if (!Number.isFinite(numbers[i])) this.refuse(`${what} ${shown(numbers[i])} at index ${i}`, when);
    }
  }

  /** A copy of a message that the definition gave. */
  message(value: unknown, dims: number, when: When): Float32Array {
    if (!isList(value)) return this.refuse(`gave ${shown(value)} for a message of ${dims} numbers`, when);
    if (value.length !== dims) this.refuse(`gave a message of ${value.length} numbers, not ${dims}`, when);
    const copy = new Float32Array(value);
    // A null becomes 0 in the copy, and 1e300 becomes Infinity.
    for (const numbers of [value, copy]) this.finite(numbers, "gave a message with", when);
    return copy;
  }

  whole(value: unknown, field: string, min: number, max: number): number {
    if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
    return this.refuse(`needs ${field} to be a whole number from ${min} to ${max}, not ${shown(value)}`);
  }

  oneOf<Choice extends string>(value: unknown, field: string, choices: readonly Choice[]): Choice {
    return (
      choices.find((choice) => choice === value) ??
      this.refuse(`needs ${field} to be one of ${choices.join(", ")}, not ${shown(value)}`)
    );
  }

  /** One line, short enough for a link. */
  text(value: unknown, field: string, most: number): string {
    if (typeof value !== "string") return this.refuse(`needs ${field} to be text, not ${shown(value)}`);
    return value.replace(/\p{Cc}+/gu, " ").slice(0, most);
  }

  /** A number that a plan may choose, with the value that it has otherwise. */
  range(
    range: Partial<Parameter>,
    field: string,
    usual: unknown,
    usualName: string,
  ): Omit<Parameter, "initial"> {
    const { label = field, min, max, whole } = range;
    const isInside =
      typeof min === "number" &&
      typeof max === "number" &&
      typeof usual === "number" &&
      min <= usual &&
      usual <= max;
    if (!isInside || !Number.isFinite(usual) || (whole && !Number.isInteger(usual))) {
      this.refuse(`needs ${field} to have ${whole ? "whole " : ""}numbers min ≤ ${usualName} ≤ max`);
    }
    return {
      label: this.text(label, `${field}.label`, 100),
      // JSON has no Infinity.
      min: Math.max(min, -Number.MAX_VALUE),
      max: Math.min(max, Number.MAX_VALUE),
      whole: Boolean(whole),
    };
  }

  /** The fields that every kind has, checked and completed. */
  definition(item: Definition): Definition {
    const { parameter } = item;
    const whyNot = item.whyNot && this.method(item, "whyNot");
    return {
      name: this.name,
      label: this.text(item.label ?? this.name, "label", 100),
      summary: this.text(item.summary ?? "", "summary", 1000),
      parameter: parameter
        ? { ...this.range(parameter, "parameter", parameter.initial, "initial"), initial: parameter.initial }
        : undefined,
      whyNot:
        whyNot &&
        ((setup) => {
          const lack = this.call("in whyNot", () => whyNot(structuredClone(setup)));
          return lack ? this.text(lack, "the answer of whyNot", 1000) : undefined;
        }),
    };
  }
}
