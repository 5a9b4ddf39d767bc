import { counted } from "../core/words.ts";
import { CATALOGS } from "../evaluation/catalogs.ts";
import { layerRange } from "../channel/layer-range.ts";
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
  return [
    ...named,
    ...link,
    ...(row.attack === "clean" ? [] : [held]),
    ...settings,
    ...layerCoordinates(row),
  ];
}

/** Ranges of layers lie on one curve if they share their end, their start or their length. */
function layerCoordinates({ layers = "" }: RowKeys): Coordinate[] {
  const range = layerRange(layers);
  if (!range) return [];
  const { first, last } = range;
  const along = (axis: string, label: string, value: number, shared: string): Coordinate => ({
    axis,
    label,
    value,
    without: (keys) => ({ ...keys, layers: shared }),
  });
  const start = along(
    "first-layer",
    "First layer sent",
    first,
    `Up to ${last === undefined ? "the last layer" : `layer ${last}`}`,
  );
  if (last === undefined) return [start];
  return [
    start,
    along("last-layer", "Last layer sent", last, `From layer ${first}`),
    along("layer-window", start.label, first, counted(last - first + 1, "layer")),
  ];
}
