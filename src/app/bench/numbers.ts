import { InputError } from "../../core/input-error.ts";
import { range } from "../../stats/describe.ts";

/** Text that is no number stays text, for the plan's parser to refuse by the field's name. */
export function numberOf(text: string): number | string {
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

const LONGEST_RANGE = 10_000;

/** "1-3, 7.5" is [1, 2, 3, 7.5], and "0-1 by 0.5" is [0, 0.5, 1]. */
export function numbersOf(text: string, field: string): number[] {
  const parts = text.replace(/\s*([-–]|by)\s*/g, "$1").match(/[^\s,;]+/g) ?? [];
  return parts.flatMap((part) => {
    const [, from, to, by] = /^(\d*\.?\d+)[-–](\d*\.?\d+)(?:by(\d*\.?\d+))?$/.exec(part) ?? [];
    if (!Number.isNaN(Number(part))) return Number(part);
    if (!from) throw new InputError(`${field}: “${part}” is neither a number nor a range such as “1-5”.`);
    const [first, last, step] = [from, to, by ?? 1].map(Number);
    const refusal = (why: string): Error => new InputError(`${field}: the range ${from}-${to} ${why}.`);
    if (!by && `${from}${to}`.includes(".")) {
      throw refusal(`needs a step, as in “0.1-0.5 by 0.1”. Without one, a range counts whole numbers`);
    }
    const steps = Math.floor(tidy((last - first) / step));
    if (!(steps >= 0 && steps < LONGEST_RANGE)) {
      throw refusal(`must go upwards, in fewer than ${LONGEST_RANGE} steps`);
    }
    return range(steps + 1).map((index) => tidy(first + index * step));
  });
}

/** 0.1 + 0.2 must be the 0.3 that one would type. */
function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

/** [1, 2, 3, 7.5] is "1-3, 7.5". */
export function listOf(values: number[]): string {
  const follows = (index: number): boolean =>
    Number.isInteger(values[index]) && values[index] === values[index - 1] + 1;
  return values
    .map((value, index) => (!follows(index) ? `, ${value}` : follows(index + 1) ? "" : `-${value}`))
    .join("")
    .slice(2);
}
