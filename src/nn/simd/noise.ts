import type { Random } from "../../core/random.ts";
import { range } from "../../stats/describe.ts";
import { Rows } from "./rows.ts";
import { Wasm } from "./wasm.ts";

/**
 * Draws `count` points at a time, uniformly on a sphere, several times as fast as `Random` does.
 * A point is made only when asked for, over the last draw's. It holds a wasm memory, so make one and keep it.
 */
export function sphereSampler(
  count: number,
  dims: number,
  norm: number,
): (random: Random) => (index: number) => Float32Array {
  const wasm = new Wasm();
  const width = 8 * Math.ceil(dims / 8);
  const values = new Rows(wasm, count, dims, 16 * Math.ceil(dims / 16));
  const scales = wasm.allocate(count);
  const points = range(count).map((row) => wasm.floats(values.at(row), dims));
  let [seedLow, seedHigh] = [0, 0];
  const point = (index: number): Float32Array => {
    wasm.kernels.normals(values.at(index), width, seedLow + index * width, seedHigh);
    if (dims < width) wasm.floats(values.at(index), width).fill(0, dims);
    wasm.kernels.rescale(values.at(index), scales, 1, width, norm);
    return points[index];
  };
  return (random) => {
    seedLow = random.int32();
    seedHigh = random.int32();
    return point;
  };
}
