import { CATALOGS } from "../evaluation/catalogs.ts";
import type { RowKeys } from "../stats/rows.ts";
import { capitalised } from "./labels.ts";

/** Where a row lies along one numeric parameter. */
export interface Coordinate {
  /** Such as "attack:delay", "loss" or "world.viewRadius". */
  axis: string;
  label: string;
  value: number;
  /** The keys with this parameter struck out. */
  without: (keys: RowKeys) => RowKeys;
}

/** Read from the row's keys alone, so that conditions listed one by one make a sweep too. */
export function coordinatesOf(
  row: RowKeys,
  fieldLabels: Readonly<Record<string, string>> = {},
): Coordinate[] {
  const named = (["attack", "defense", "alarm"] as const).flatMap((kind): Coordinate[] => {
    const [name, value] = row[kind]?.split(":") ?? [];
    if (!Number.isFinite(Number(value))) return [];
    const label = CATALOGS[kind].wording(name)?.parameter?.label ?? name;
    const without = (keys: RowKeys): RowKeys => ({ ...keys, [kind]: name });
    return [{ axis: `${kind}:${name}`, label: capitalised(label), value: Number(value), without }];
  });
  const link = (["loss", "jitter"] as const).map((axis) => ({
    axis,
    label: axis === "loss" ? "Share of frames lost" : "Share of frames late",
    value: row[axis] ?? 0,
    without: (keys: RowKeys): RowKeys => ({ ...keys, [axis]: undefined }),
  }));
  const held = {
    axis: "links",
    label: "Links that the attacker holds",
    // Where a team has one link, a row names it only if the attacker does not hold it.
    value: row.links ?? 1,
    without: (keys: RowKeys): RowKeys => ({ ...keys, links: undefined }),
  };
  const settings = [...(row.setting ?? "").matchAll(/([\w.]+)=([\d.e-]+)/g)].map(([text, axis, value]) => ({
    axis,
    label: Object.hasOwn(fieldLabels, axis) ? fieldLabels[axis] : axis,
    value: Number(value),
    without: (keys: RowKeys): RowKeys => ({
      ...keys,
      setting: keys.setting?.replace(text, "").replace(/^\W+|\W+$/g, ""),
    }),
  }));
  return [...named, ...link, ...(row.attack === "clean" ? [] : [held]), ...settings];
}
