import type { Row, RowKeys } from "../study/summary.ts";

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

export function keysOf(row: RowKeys): RowKeys {
  return Object.fromEntries(ROW_KEYS.filter((key) => key in row).map((key) => [key, row[key]]));
}

/** Equal for rows about the same thing, whatever their measure. */
export function idOf(row: RowKeys): string {
  return ROW_KEYS.map((key) => row[key]).join("|");
}

/** The row of this measure that has exactly these keys. */
export function findRow(rows: Row[], measure: string, keys: RowKeys): Row | undefined {
  return rows.find((row) => row.measure === measure && ROW_KEYS.every((key) => row[key] === keys[key]));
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
