// The products of weights and activations, which are nearly all of a model's work. The lab's own kernel computes
// them on tfjs's heap: it sums in the order of tf.matMul, so gives its bits, and is faster.
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { type Kernels, kernelsOn } from "../../nn/simd/wasm.ts";

/** Vectors that the kernel takes side by side: a cache line of each feature. */
const PANEL = 16;
/** Rows of a weight that stay in the CPU's cache while every panel passes them. */
const ROWS = 32;

let kernels: Kernels | undefined;

/** weight · vector for each vector, or weightᵀ · vector. A result does not depend on the other vectors. */
export function product(weight: tf.Tensor2D, vectors: Float32Array[], transposed = false): Float32Array[] {
  const backend = tf.backend() as BackendWasm;
  kernels ??= kernelsOn((backend.wasm as unknown as { asm: { memory: WebAssembly.Memory } }).asm.memory);
  const [rows, columns] = weight.shape;
  const [inputs, outputs] = transposed ? [rows, columns] : [columns, rows];
  const padded = 4 * Math.ceil(vectors.length / 4);
  const scratch = backend.makeOutput([(inputs + outputs) * padded + PANEL], "float32");
  const heap = backend.typedArrayFromHeap(scratch) as Float32Array;
  const aligned = (-heap.byteOffset / 4) & (PANEL - 1);
  heap.fill(0);

  // Each holds its inputs as [inputs, width] at `from`, and its outputs as [outputs, width] at `to`.
  const panels = Array.from({ length: Math.ceil(padded / PANEL) }, (_, index) => {
    const first = index * PANEL;
    const width = Math.min(PANEL, padded - first);
    const from = aligned + first * (inputs + outputs);
    return { first, width, from, to: from + inputs * width };
  });
  // The last vector pads its panel too, so any of its lanes holds its result.
  const last = vectors.length - 1;
  const lanes = (all: Float32Array[], first: number): Float32Array[] =>
    [0, 1, 2, 3].map((lane) => all[Math.min(first + lane, last)]);
  for (const { first, width, from } of panels)
    for (let at = 0; at < width; at += 4) interleave(heap, from + at, width, lanes(vectors, first + at));

  for (let row = 0; row < rows; row += ROWS) {
    const count = Math.min(ROWS, rows - row);
    const left = backend.getMemoryOffset(weight.dataId) + 4 * row * columns;
    for (const { width, from, to } of panels) {
      const out = heap.byteOffset + 4 * (transposed ? to : to + row * width);
      const right = heap.byteOffset + 4 * (transposed ? from + row * width : from);
      if (transposed)
        kernels.multiply(out, out, 4 * width, left, 4, 4 * columns, right, columns, count, width);
      else kernels.multiply(out, out, 4 * width, left, 4 * columns, 4, right, count, columns, width);
    }
  }

  const results = vectors.map(() => new Float32Array(outputs));
  for (const { first, width, to } of panels)
    for (let at = 0; at < width; at += 4) separate(heap, to + at, width, lanes(results, first + at));
  backend.disposeData(scratch.dataId);
  return results;
}

function interleave(heap: Float32Array, at: number, stride: number, [a, b, c, d]: Float32Array[]): void {
  for (let i = 0; i < a.length; i++, at += stride) {
    heap[at] = a[i];
    heap[at + 1] = b[i];
    heap[at + 2] = c[i];
    heap[at + 3] = d[i];
  }
}

function separate(heap: Float32Array, at: number, stride: number, [a, b, c, d]: Float32Array[]): void {
  for (let i = 0; i < a.length; i++, at += stride) {
    a[i] = heap[at];
    b[i] = heap[at + 1];
    c[i] = heap[at + 2];
    d[i] = heap[at + 3];
  }
}
