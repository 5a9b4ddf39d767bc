import { ROW_KEYS, type Row, type RowKeys } from "../stats/rows.ts";

/** Equal for rows about the same thing, whatever their measure. */
export function idOf(row: RowKeys): string {
  return ROW_KEYS.map((key) => row[key]).join("|");
}

type Keyed = RowKeys & Pick<Row, "measure">;

const indexes = new WeakMap<Keyed[], Map<string, Keyed>>();

/** The row of this measure that has exactly these keys. */
export function findRow<Item extends Keyed>(rows: Item[], measure: string, keys: RowKeys): Item | undefined {
  if (!indexes.has(rows)) indexes.set(rows, new Map(rows.map((row) => [row.measure + idOf(row), row])));
  return indexes.get(rows)?.get(measure + idOf(keys)) as Item | undefined;
}

export function rowsOf(rows: Row[], measure: string): Row[] {
  return rows.filter((row) => row.measure === measure);
}

/** The `links` of the attacked rows that hold most. A row that names none holds a team's only link. */
export function mostLinks(rows: RowKeys[]): number | undefined {
  const counts = rows.filter(({ attack }) => attack !== "clean").map(({ links }) => links);
  return counts.length === 0 || counts.includes(undefined) ? undefined : Math.max(...(counts as number[]));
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
