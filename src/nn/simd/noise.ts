import type { Random } from "../../core/random.ts";
import { range } from "../../stats/describe.ts";
import { Rows } from "./rows.ts";
import { Wasm } from "./wasm.ts";

/**
 * Draws `count` points at a time, uniformly on a sphere, several times as fast as `Random` does.
 * Each draw overwrites the last. It holds a wasm memory, so make one and keep it.
 */
export function sphereSampler(count: number, dims: number, norm: number): (random: Random) => Float32Array[] {
  const wasm = new Wasm();
  const width = 8 * Math.ceil(dims / 8);
  const values = new Rows(wasm, count, dims, width);
  const scales = wasm.allocate(count);
  const points = range(count).map((row) => wasm.floats(values.at(row), dims));
  return (random) => {
    wasm.kernels.normals(values.at(0), count * width, random.int32(), random.int32());
    for (let row = 0; dims < width && row < count; row++) wasm.floats(values.at(row), width).fill(0, dims);
    wasm.kernels.rescale(values.at(0), scales, count, width, norm);
    return points;
  };
}
