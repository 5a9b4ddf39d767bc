import { TRAINER_SETTINGS } from "../rl/settings.ts";
import { worlds } from "../worlds/catalog.ts";
import { choicesOf } from "../tasks/closed-loop/labels.ts";
import type { RowKeys } from "../tasks/summary.ts";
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

function settingLabel(axis: string): string {
  const [part, name] = axis.split(".");
  const tables = part === "world" ? worlds.all().map(({ settings }) => settings) : [TRAINER_SETTINGS];
  return (
    tables.flatMap((settings) => Object.entries(settings)).find(([known]) => known === name)?.[1].label ??
    axis
  );
}

/** Read from the row's keys alone, so that conditions listed one by one make a sweep too. */
export function coordinatesOf(row: RowKeys): Coordinate[] {
  const named = (["attack", "defense", "alarm"] as const).flatMap((kind): Coordinate[] => {
    const [name, value] = row[kind]?.split(":") ?? [];
    if (!Number.isFinite(Number(value))) return [];
    const label = choicesOf(kind).find((choice) => choice.name === name)?.parameter?.label ?? name;
    const without = (keys: RowKeys): RowKeys => ({ ...keys, [kind]: name });
    return [{ axis: `${kind}:${name}`, label: capitalised(label), value: Number(value), without }];
  });
  const link = (["loss", "jitter"] as const).map((axis) => ({
    axis,
    label: axis === "loss" ? "Share of frames lost" : "Share of frames late",
    value: row[axis] ?? 0,
    without: (keys: RowKeys): RowKeys => ({ ...keys, [axis]: undefined }),
  }));
  const settings = [...(row.setting ?? "").matchAll(/([\w.]+)=([\d.e-]+)/g)].map(([text, axis, value]) => ({
    axis,
    label: settingLabel(axis),
    value: Number(value),
    without: (keys: RowKeys): RowKeys => ({
      ...keys,
      setting: keys.setting?.replace(text, "").replace(/^\W+|\W+$/g, ""),
    }),
  }));
  return [...named, ...link, ...settings];
}
