import { InputError } from "../core/input-error.ts";
import { isRecord } from "./cells.ts";
import { quoted } from "./limits.ts";
import type { LineReader } from "./lines.ts";
import type { Reading } from "./reading.ts";
import { afterHead, TableReader } from "./table.ts";
import type { TableRow } from "./columns.ts";

/**
 * Python writes NaN and Infinity, though JSON has no such numbers. Parsing would round a whole number of 16 digits,
 * such as a nonce or a time in nanoseconds, so that is read as text. Strings are matched only to pass over them.
 */
const SPECIAL = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity|(?<=[:,[]\s*)-?\d{16,}(?![\d.eE])/g;
const MAY_BE_SPECIAL = /NaN|Infinity|[:,[]\s*-?\d{16}/;

function inJson(found: string): string {
  return found === "Infinity" ? "1e999" : found.startsWith('"') ? found : `"${found}"`;
}

export const DEEPEST = 3;

interface Entry {
  line: number;
  /** By name in lower case. The fields of an object inside have names such as "info.message". */
  fields: Map<string, { name: string; value: unknown; isTwice: boolean }>;
}

export function jsonlReader(reading: Reading): LineReader {
  reading.outline.noun = "field";
  const entries = afterHead<Entry>((head) => {
    if (head.length === 0) throw new InputError("The file is empty.");
    const names = new Map(
      head.flatMap(({ fields }) => Array.from(fields, ([key, { name }]) => [key, name] as const)),
    );
    const keys = [...names.keys()];
    let isOpen = false;
    const rowOf = ({ line, fields }: Entry): TableRow => ({
      line,
      cellAt(place) {
        const field = fields.get(keys[place]);
        if (isOpen && field?.isTwice)
          throw new InputError(`Line ${line} has more than one ${quoted(keys[place])}.`);
        return field?.value;
      },
    });
    const table = new TableReader([...names.values()], head.map(rowOf), reading, "Line");
    // From here on, only fields with a role are looked at.
    isOpen = true;
    return { table, rowOf };
  });
  return {
    take: (text, line) => entries.add({ line, fields: fieldsOf(recordIn(text, line)) }),
    finish: () => entries.finish(),
  };
}

function fieldsOf(
  record: object,
  prefix = "",
  depth = 1,
  fields: Entry["fields"] = new Map(),
): Entry["fields"] {
  for (const [own, value] of Object.entries(record)) {
    const name = prefix + own;
    const key = name.toLowerCase();
    fields.set(key, { name, value, isTwice: fields.has(key) });
    if (isRecord(value) && depth < DEEPEST) fieldsOf(value, `${name}.`, depth + 1, fields);
  }
  return fields;
}

function recordIn(text: string, line: number): object {
  let record: unknown;
  try {
    record = JSON.parse(MAY_BE_SPECIAL.test(text) ? text.replace(SPECIAL, inJson) : text);
  } catch {
    throw new InputError(
      `Line ${line} is not one whole JSON object: it is damaged, cut short, or one of a list. Write one object on each line.`,
    );
  }
  if (isRecord(record)) return record;
  throw new InputError(
    `Line ${line} is not a JSON object. Write one object on each line, with no list around them.`,
  );
}
