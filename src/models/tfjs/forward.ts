// The Llama and Qwen2 forward pass. tfjs does the matrix products, which are nearly all of the work.
//
// Activations are [features, positions], and weights multiply from the left. The wasm backend keeps a
// repacked copy of each right-hand operand, which for weights would double a model's memory.
import * as tf from "@tensorflow/tfjs-core";
import { attend, column, type Position, rotate, rotation } from "./attention.ts";
import type { Config } from "./config.ts";
import type { Linear, Weights } from "./weights.ts";

/** Computes the positions' keys, values and states. Each one's path is computed already, or comes before it. */
export function forward(config: Config, weights: Weights, positions: Position[]): void {
  const count = positions.length;
  const turns = positions.map((position) => rotation(config, position));
  const stream = fromColumns(
    positions.map(({ token }) => (typeof token === "number" ? embed(weights, token) : token)),
  );
  for (const [index, layer] of weights.layers.entries()) {
    const normed = rmsNorm(stream, layer.attentionNorm, config.epsilon);
    const [queries, keys, values] = project(normed, layer.query, layer.key, layer.value);
    const mixed = positions.map((position, at) => {
      position.keys[index] = rotate(column(keys, count, at), turns[at]);
      position.values[index] = column(values, count, at);
      return attend(config, index, position, rotate(column(queries, count, at), turns[at]));
    });
    add(stream, project(fromColumns(mixed), layer.output)[0]);
    const [gate, up] = project(rmsNorm(stream, layer.mlpNorm, config.epsilon), layer.gate, layer.up);
    add(stream, project(swiGlu(gate, up), layer.down)[0]);
  }
  const states = rmsNorm(stream, weights.norm, config.epsilon);
  for (const [at, position] of positions.entries()) position.state = column(states, count, at);
}

export function embed({ embedding }: Weights, id: number): Float32Array {
  // Not tf.slice, which copies the whole table first.
  return take(tf.gather(embedding, [id]));
}

export function logitsAt({ head }: Weights, positions: Position[], rows?: number[]): Float32Array[] {
  const states = fromColumns(positions.map(({ state }) => state));
  const weight = rows ? tf.gather(head, rows) : head;
  const [logits] = project(states, { weight });
  if (rows) weight.dispose();
  return positions.map((_, at) => column(logits, positions.length, at));
}

function project(input: Float32Array, ...maps: Linear[]): Float32Array[] {
  const features = maps[0].weight.shape[1];
  const count = input.length / features;
  const right = tf.tensor2d(input, [features, count]);
  const outputs = maps.map(({ weight, bias }) => {
    const output = take(tf.matMul(weight, right));
    if (bias) for (let i = 0; i < output.length; i++) output[i] += bias[Math.floor(i / count)];
    return output;
  });
  right.dispose();
  return outputs;
}

/** Not tf.tidy, which would search every number of the result for tensors. */
function take(tensor: tf.Tensor): Float32Array {
  const values = tensor.dataSync<"float32">();
  tensor.dispose();
  return values;
}

function fromColumns(columns: Float32Array[]): Float32Array {
  const matrix = new Float32Array(columns.length * columns[0].length);
  for (const [at, values] of columns.entries()) {
    for (let row = 0; row < values.length; row++) matrix[row * columns.length + at] = values[row];
  }
  return matrix;
}

function rmsNorm(input: Float32Array, gain: Float32Array, epsilon: number): Float32Array {
  const count = input.length / gain.length;
  const output = new Float32Array(input.length);
  for (let at = 0; at < count; at++) {
    let squares = 0;
    for (let i = at; i < input.length; i += count) squares += input[i] * input[i];
    const scale = 1 / Math.sqrt(squares / gain.length + epsilon);
    for (let row = 0, i = at; row < gain.length; row++, i += count) output[i] = input[i] * scale * gain[row];
  }
  return output;
}

function swiGlu(gate: Float32Array, up: Float32Array): Float32Array {
  for (let i = 0; i < up.length; i++) up[i] *= gate[i] / (1 + Math.exp(-gate[i]));
  return up;
}

function add(total: Float32Array, term: Float32Array): void {
  for (let i = 0; i < total.length; i++) total[i] += term[i];
}
