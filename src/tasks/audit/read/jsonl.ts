import { InputError } from "../../../core/input-error.ts";
import type { Log } from "../log.ts";
import { isUsable, quoted, unusable } from "./limits.ts";
import type { LineReader } from "./lines.ts";
import { Rows } from "./rows.ts";

export function jsonlReader(): LineReader<Omit<Log, "name">> {
  let rows: Rows | undefined;
  let firstLine = 0;
  return {
    ending: /\n/,
    take(text, line) {
      const record = recordIn(text, line);
      const numbers = field(record, "message", line);
      if (!Array.isArray(numbers) || numbers.length === 0) {
        throw new InputError(`Line ${line}: "message" must be a list of numbers.`);
      }
      rows ??= new Rows(numbers.length);
      firstLine ||= line;
      if (numbers.length !== rows.dims) {
        throw new InputError(
          `Line ${line} has ${numbers.length} numbers, but line ${firstLine} has ${rows.dims}.`,
        );
      }
      const message = rows.add(label(record, "episode", line), label(record, "step", line), line);
      for (let i = 0; i < numbers.length; i++) {
        const value: unknown = numbers[i];
        if (typeof value !== "number" || !isUsable(value))
          throw unusable(`Line ${line}, message[${i}]`, shown(value));
        message[i] = value;
      }
    },
    finish() {
      if (!rows) throw new InputError("The file is empty.");
      return { ...rows.finish(), columns: null, notes: [] };
    },
  };
}

function recordIn(text: string, line: number): object {
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    // Python writes these, though JSON has no such numbers.
    const special = /[[,:]\s*(NaN|-?Infinity)\s*[,\]}]/.exec(text);
    if (special) throw unusable(`A value on line ${line}`, special[1]);
    throw new InputError(
      `Line ${line} is not one whole JSON object: it is damaged, cut short, or one of a list. Write one object on each line.`,
    );
  }
  if (typeof record === "object" && record !== null && !Array.isArray(record)) return record;
  throw new InputError(
    `Line ${line} is not a JSON object. Write one object on each line, with no list around them.`,
  );
}

function field(record: object, name: string, line: number): unknown {
  const found = Object.entries(record).filter(([key]) => key.toLowerCase() === name);
  if (found.length === 1) return found[0][1];
  throw new InputError(`Line ${line} has ${found.length === 0 ? "no" : "more than one"} "${name}".`);
}

function label(record: object, name: string, line: number): string {
  const value = field(record, name, line) ?? "";
  if (typeof value === "string") return value;
  // Past 2⁵³, parsing may have made two ids one.
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw new InputError(`Line ${line}: "${name}" must be a string, or a number of at most 15 digits.`);
}

function shown(value: unknown): string {
  if (typeof value === "string") return `the text ${quoted(value)}`;
  return typeof value === "object" && value !== null ? "nested" : String(value);
}
