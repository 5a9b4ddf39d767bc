import { sum } from "../../stats/describe.ts";
import { sharedWasm } from "./wasm.ts";

export interface Scale {
  centre: Float64Array;
  spread: number;
}

/** Joins blocks into one row, each less its centre and divided by its spread. Each row overwrites the last. */
export function standardiser(scales: Scale[]): (blocks: Float32Array[]) => Float32Array {
  const wasm = sharedWasm();
  const width = sum(scales.map(({ centre }) => centre.length));
  const [values, centres, spreads] = [width, 2 * width, 2 * width].map((count) => wasm.allocate(count));
  const doubles = new Float64Array(wasm.memory.buffer);
  let at = 0;
  for (const { centre, spread } of scales) {
    doubles.set(centre, centres / 8 + at);
    doubles.fill(spread, spreads / 8 + at, spreads / 8 + (at += centre.length));
  }
  let row = wasm.floats(values, width);
  return (blocks) => {
    // A view is emptied when its memory grows.
    if (row.length === 0) row = wasm.floats(values, width);
    for (let index = 0, at = 0; index < blocks.length; at += blocks[index++].length) {
      const block = blocks[index];
      // A few numbers are copied sooner one by one.
      if (block.length > 8) row.set(block, at);
      else for (let i = 0; i < block.length; i++) row[at + i] = block[i];
    }
    wasm.kernels.standardise(values, centres, spreads, width);
    return row;
  };
}
