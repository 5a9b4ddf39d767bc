import { HIDDEN, type Layer } from "../networks.ts";
import type { Wasm } from "./wasm.ts";

/** Rows taken through a network at once: few enough that their activations stay in the cache. */
export const BLOCK = 64;

/** A layer's inputs `first` to `first + count`, held in rows that lie `stride` bytes apart. */
export interface Part {
  first: number;
  count: number;
  stride: number;
}

/** A layer laid out for the kernels: [inputs + 1, width], the weights transposed and then the bias. */
export class Linear {
  /** The outputs, padded with zeros to whole vectors. */
  readonly width: number;
  protected readonly size: number;
  protected readonly whole: Part;
  private readonly weights: number;

  constructor(
    protected readonly wasm: Wasm,
    readonly layer: Layer,
  ) {
    this.width = Math.ceil(layer.outputs / 4) * 4;
    this.size = (layer.inputs + 1) * this.width;
    this.whole = { first: 0, count: layer.inputs, stride: 4 * layer.inputs };
    this.weights = wasm.allocate(this.size);
  }

  load(flat: Float32Array): void {
    const { inputs, outputs, weightAt, biasAt } = this.layer;
    const { width } = this;
    const packed = this.wasm.floats(this.weights, this.size);
    for (let output = 0; output < outputs; output++) {
      for (let i = 0; i < inputs; i++) packed[i * width + output] = flat[weightAt + output * inputs + i];
      packed[inputs * width + output] = flat[biasAt + output];
    }
  }

  /** Writes out[rows, width]. The first part brings the bias, and a later one adds to what is there. */
  forward(out: number, input: number, rows: number, { first, count, stride }: Part = this.whole): void {
    const rowBytes = 4 * this.width;
    const start = first ? out : this.weights + this.layer.inputs * rowBytes;
    const weights = this.weights + first * rowBytes;
    this.wasm.kernels.multiply(
      out,
      start,
      first ? rowBytes : 0,
      input,
      stride,
      4,
      weights,
      rows,
      count,
      this.width,
    );
  }

  hidden(out: number, input: number, rows: number): void {
    this.forward(out, input, rows);
    this.wasm.kernels.tanh(out, rows * HIDDEN);
  }
}

/** A layer with its backward pass. In both methods, `slopes` is the loss's gradient at its outputs. */
export class TrainedLinear extends Linear {
  /** Laid out as the weights. */
  private readonly gradient = this.wasm.allocate(this.size);
  /** [outputs, HIDDEN]: the weights of the last HIDDEN inputs, the only ones that a network feeds. */
  private readonly untransposed = this.wasm.allocate(this.layer.outputs * HIDDEN);
  private readonly zeros = this.wasm.allocate(HIDDEN);
  private readonly one = this.wasm.allocate(1);

  /** Also clears the gradient. */
  override load(flat: Float32Array): void {
    super.load(flat);
    const { inputs, outputs, weightAt } = this.layer;
    for (let output = 0; inputs >= HIDDEN && output < outputs; output++) {
      const end = weightAt + (output + 1) * inputs;
      this.wasm.f32.set(flat.subarray(end - HIDDEN, end), this.untransposed / 4 + output * HIDDEN);
    }
    this.wasm.floats(this.gradient, this.size).fill(0);
    this.wasm.f32[this.one / 4] = 1;
  }

  /** Adds these rows to the gradient. */
  accumulate(slopes: number, input: number, rows: number, { first, count, stride }: Part = this.whole): void {
    const { kernels } = this.wasm;
    const rowBytes = 4 * this.width;
    const weights = this.gradient + first * rowBytes;
    kernels.multiply(weights, weights, rowBytes, input, 4, stride, slopes, count, rows, this.width);
    const bias = this.gradient + this.layer.inputs * rowBytes;
    if (first === 0) kernels.multiply(bias, bias, 0, this.one, 0, 0, slopes, 1, rows, this.width);
  }

  /** Writes out[rows, HIDDEN], the gradient at the last HIDDEN inputs. */
  backward(out: number, slopes: number, rows: number): void {
    const { zeros, width, untransposed, layer } = this;
    this.wasm.kernels.multiply(
      out,
      zeros,
      0,
      slopes,
      4 * width,
      4,
      untransposed,
      rows,
      layer.outputs,
      HIDDEN,
    );
  }

  readGradient(flat: Float32Array): void {
    const { inputs, outputs, weightAt, biasAt } = this.layer;
    const { width } = this;
    const packed = this.wasm.floats(this.gradient, this.size);
    for (let output = 0; output < outputs; output++) {
      for (let i = 0; i < inputs; i++) flat[weightAt + output * inputs + i] = packed[i * width + output];
      flat[biasAt + output] = packed[inputs * width + output];
    }
  }
}
