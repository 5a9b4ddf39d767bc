import { HIDDEN, type Layer } from "../networks.ts";
import type { Wasm } from "./wasm.ts";

/** Rows taken through a network at once: few enough that their activations stay in the cache. */
export const BLOCK = 64;

/** A layer laid out for the kernels: [inputs + 1, width], the weights transposed and then the bias. */
export class Linear {
  /** The outputs, padded with zeros to whole vectors. */
  readonly width: number;
  readonly weights: number;
  protected readonly bias: number;

  constructor(
    protected readonly wasm: Wasm,
    protected readonly layer: Layer,
  ) {
    this.width = Math.ceil(layer.outputs / 4) * 4;
    this.weights = wasm.allocate((layer.inputs + 1) * this.width);
    this.bias = this.weights + 4 * layer.inputs * this.width;
  }

  load(flat: Float32Array): void {
    const { inputs, outputs, weightAt, biasAt } = this.layer;
    const packed = this.wasm.floats(this.weights, (inputs + 1) * this.width);
    for (let output = 0; output < outputs; output++) {
      for (let i = 0; i < inputs; i++) packed[i * this.width + output] = flat[weightAt + output * inputs + i];
      packed[inputs * this.width + output] = flat[biasAt + output];
    }
  }

  /** out[rows, width] from input[rows, inputs]. */
  forward(out: number, input: number, rows: number): void {
    const { inputs } = this.layer;
    this.wasm.kernels.multiply(
      out,
      this.bias,
      0,
      input,
      4 * inputs,
      4,
      this.weights,
      rows,
      inputs,
      this.width,
    );
  }

  hidden(out: number, input: number, rows: number): void {
    this.forward(out, input, rows);
    this.wasm.kernels.tanh(out, rows * HIDDEN);
  }
}
