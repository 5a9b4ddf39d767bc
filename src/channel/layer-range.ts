import { InputError } from "../core/input-error.ts";

/** Layers count from 0, and both ends are in. With no `last`, it runs to the model's end. */
export interface LayerRange {
  first: number;
  last?: number;
}

export const ALL_LAYERS = "all";

/** Reads "all", "16-31", "16-" or "16". */
export function layerRange(text: string): LayerRange | undefined {
  if (text === ALL_LAYERS) return { first: 0 };
  const [, first, dash, last] = /^(\d{1,3})(?:\s*([-–])\s*(\d{1,3})?)?$/.exec(text) ?? [];
  if (first === undefined || Number(last) < Number(first)) return undefined;
  return { first: Number(first), ...((last || !dash) && { last: Number(last ?? first) }) };
}

/** A range in its one spelling. */
export function spellLayers(text: string): string {
  const range = layerRange(text.trim().toLowerCase());
  if (!range) throw new InputError(`"${text}" is no range of layers; write all, 16-31, or 16- for 16 and up`);
  return range.first === 0 && range.last === undefined ? ALL_LAYERS : `${range.first}-${range.last ?? ""}`;
}

export function layersLabel(text: string): string {
  const range = layerRange(text);
  if (!range) return text;
  const { first, last } = range;
  if (last === undefined) return first === 0 ? "All layers" : `Layers ${first} and up`;
  return first === last ? `Layer ${first}` : `Layers ${first} to ${last}`;
}
