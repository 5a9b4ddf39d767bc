import type { Wasm } from "./wasm.ts";

/** Rows taken through a network at once: few enough that their activations stay in the cache. */
export const BLOCK = 64;

/** `rows` rows of `columns` numbers in the kernels' memory. Addresses and strides are in bytes. */
export interface Block {
  address: number;
  rows: number;
  columns: number;
  stride: number;
}

/** Rounds up to whole vectors of four. */
export function padded(columns: number): number {
  return Math.ceil(columns / 4) * 4;
}

/** An array of rows in the kernels' memory, each padded with zeros to `width` numbers. */
export class Rows {
  readonly stride: number;
  private readonly address: number;

  constructor(
    wasm: Wasm,
    count: number,
    readonly columns: number,
    readonly width = padded(columns),
  ) {
    this.stride = 4 * width;
    this.address = wasm.allocate(count * width);
  }

  at(row: number): number {
    return this.address + row * this.stride;
  }

  block(row: number, rows: number): Block {
    return { address: this.at(row), rows, columns: this.columns, stride: this.stride };
  }
}
