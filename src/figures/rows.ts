import type { Row, RowKeys } from "../tasks/summary.ts";

export const ROW_KEYS = [
  "training",
  "setting",
  "channel",
  "variant",
  "attack",
  "defense",
  "fallback",
  "alarm",
  "loss",
  "jitter",
  "monitor",
  "pooling",
] as const satisfies (keyof RowKeys)[];

/** Equal for rows about the same thing, whatever their measure. */
export function idOf(row: RowKeys): string {
  return ROW_KEYS.map((key) => row[key]).join("|");
}

const indexes = new WeakMap<Row[], Map<string, Row>>();

/** The row of this measure that has exactly these keys. */
export function findRow(rows: Row[], measure: string, keys: RowKeys): Row | undefined {
  if (!indexes.has(rows)) indexes.set(rows, new Map(rows.map((row) => [row.measure + idOf(row), row])));
  return indexes.get(rows)?.get(measure + idOf(keys));
}

export function rowsOf(rows: Row[], measure: string): Row[] {
  return rows.filter((row) => row.measure === measure);
}

/** In order of first appearance. */
export function distinct<Item, Value>(items: Item[], valueOf: (item: Item) => Value | undefined): Value[] {
  return [...new Set(items.map(valueOf))].filter((value) => value !== undefined);
}

export function groupBy<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    if (groups.get(name)?.push(item) === undefined) groups.set(name, [item]);
  }
  return groups;
}
