import { InputError } from "../../core/input-error.ts";
import { layerRange, layersLabel } from "../../channel/layer-range.ts";
import type { Cache } from "../../models/model.ts";
import { range } from "../../stats/describe.ts";

/** The layers that a range names in a model of this depth. */
export function layersSent(layers: string, depth: number): number[] {
  const { first = 0, last = Math.max(first, depth - 1) } = layerRange(layers) ?? {};
  if (last < depth) return range(last + 1).slice(first);
  throw new InputError(`${layersLabel(layers)} cannot be sent: this model has layers 0 to ${depth - 1}.`);
}

/** [layers sent, tokens, 2, key width] */
export function messageOf({ layers }: Cache, sent: number[]): Float32Array {
  const message = new Float32Array(sent.length * layers[0].length);
  for (const [at, layer] of sent.entries()) message.set(layers[layer], at * layers[0].length);
  return message;
}

/**
 * What the receiver goes on from. Where nothing arrived it has only `opening`, the cache of a report's first
 * token, which is the same in every report. Attention needs that token to rest on.
 */
export function cacheOf(message: Float32Array | null, sent: number[], opening: Cache): Cache {
  const layers = [...opening.layers];
  if (message) {
    const size = message.length / sent.length;
    for (const [at, layer] of sent.entries()) layers[layer] = message.subarray(at * size, (at + 1) * size);
  }
  return { tokens: opening.tokens, layers };
}
