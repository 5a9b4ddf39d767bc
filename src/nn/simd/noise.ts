import { range } from "../../stats/describe.ts";
import type { Random } from "../../core/random.ts";
import { MESSAGE_NORM, MESSAGE_SIZE } from "../networks.ts";
import { Wasm } from "./wasm.ts";

/**
 * Draws `count` messages at a time, uniformly on their sphere, several times as fast as `Random` does.
 * Each draw overwrites the last. It holds a wasm memory, so make one and keep it.
 */
export function noiseSource(count: number): (random: Random) => Float32Array[] {
  const wasm = new Wasm();
  const values = wasm.allocate(count * MESSAGE_SIZE);
  const scales = wasm.allocate(count);
  const messages = range(count).map((row) => wasm.floats(values + 4 * row * MESSAGE_SIZE, MESSAGE_SIZE));
  return (random) => {
    wasm.kernels.normals(values, count * MESSAGE_SIZE, random.int32(), random.int32());
    wasm.kernels.rescale(values, scales, count, MESSAGE_SIZE, MESSAGE_NORM);
    return messages;
  };
}
