import type { Layer } from "../network.ts";
import { BLOCK, type Block, Rows } from "./rows.ts";
import type { SimdLayer } from "./sequential.ts";
import type { Wasm } from "./wasm.ts";

/** Its parameters are laid out for the kernels: [inputs + 1, width], the weights transposed and then the bias. */
export class Linear implements SimdLayer {
  readonly outputs: Rows;
  private readonly weights: Rows;
  private readonly gradient: Rows;
  /** [outputs, fed]: the weights of the inputs that a gradient goes back to. */
  private readonly untransposed: Rows;
  private readonly inputGradient: Rows;
  private readonly zeros: number;
  private readonly one: number;

  /** Its last `fed` inputs come from a layer that needs their gradient. */
  constructor(
    private readonly wasm: Wasm,
    private readonly layer: Layer,
    capacity: number,
    private readonly fed: number,
  ) {
    this.outputs = new Rows(wasm, capacity, layer.outputs);
    this.weights = new Rows(wasm, layer.inputs + 1, layer.outputs);
    this.gradient = new Rows(wasm, layer.inputs + 1, layer.outputs);
    this.untransposed = new Rows(wasm, layer.outputs, fed);
    this.inputGradient = new Rows(wasm, BLOCK, fed);
    this.zeros = wasm.allocate(fed);
    this.one = wasm.allocate(1);
    wasm.f32[this.one / 4] = 1;
  }

  load(flat: Float32Array): void {
    const { inputs, outputs, start, end } = this.layer;
    const { width } = this.weights;
    const packed = this.packed(this.weights);
    for (let output = 0; output < outputs; output++) {
      const next = start + (output + 1) * inputs;
      for (let i = 0; i < inputs; i++) packed[i * width + output] = flat[next - inputs + i];
      packed[inputs * width + output] = flat[end - outputs + output];
      this.wasm.f32.set(flat.subarray(next - this.fed, next), this.untransposed.at(output) / 4);
    }
    this.packed(this.gradient).fill(0);
  }

  forward(parts: Block[], row: number): void {
    const { weights, wasm } = this;
    const out = this.outputs.at(row);
    let first = 0;
    for (const { address, rows, columns, stride } of parts) {
      // The first part brings the bias, and a later one adds to what is there.
      const start = first ? out : weights.at(this.layer.inputs);
      const startStride = first ? weights.stride : 0;
      const right = weights.at(first);
      wasm.kernels.multiply(out, start, startStride, address, stride, 4, right, rows, columns, weights.width);
      first += columns;
    }
  }

  backward(outputGradient: number, parts: Block[]): number {
    const { gradient, untransposed, wasm } = this;
    const { width, stride: rowBytes } = gradient;
    let first = 0;
    for (const { address, rows, columns, stride } of parts) {
      const sums = gradient.at(first);
      wasm.kernels.multiply(sums, sums, rowBytes, address, 4, stride, outputGradient, columns, rows, width);
      first += columns;
    }
    const bias = gradient.at(this.layer.inputs);
    wasm.kernels.multiply(bias, bias, 0, this.one, 0, 0, outputGradient, 1, parts[0].rows, width);

    const out = this.inputGradient.at(0);
    if (this.fed === 0) return out;
    wasm.kernels.multiply(
      out,
      this.zeros,
      0,
      outputGradient,
      rowBytes,
      4,
      untransposed.at(0),
      parts[parts.length - 1].rows,
      this.layer.outputs,
      untransposed.width,
    );
    return out;
  }

  readGradient(flat: Float32Array): void {
    const { inputs, outputs, start, end } = this.layer;
    const { width } = this.gradient;
    const packed = this.packed(this.gradient);
    for (let output = 0; output < outputs; output++) {
      for (let i = 0; i < inputs; i++) flat[start + output * inputs + i] = packed[i * width + output];
      flat[end - outputs + output] = packed[inputs * width + output];
    }
  }

  private packed(rows: Rows): Float32Array {
    return this.wasm.floats(rows.at(0), (this.layer.inputs + 1) * rows.width);
  }
}
