// The study's bridge (entry R.01): a resampler on the sender's middle layer, and a reader on the receiver's.
import * as tf from "@tensorflow/tfjs-core";
import { decodeSafetensors, encodeSafetensors, float32Of } from "../../../core/safetensors.ts";
import type { LanguageModel, Layers } from "../../../models/model.ts";
import { InputError } from "../../../core/input-error.ts";
import { SLOT_NORM } from "../bridge.ts";

export type MiddleBridge = {
  /** [slots, 64] */
  slotQueries: tf.Tensor2D;
  /** [sender's width, 64], both. */
  senderKey: tf.Tensor2D;
  senderValue: tf.Tensor2D;
  /** [receiver's width, 64] */
  receiverQuery: tf.Tensor2D;
  /** [64, 64], both. */
  slotKey: tf.Tensor2D;
  slotValue: tf.Tensor2D;
  /** [64, receiver's width] */
  output: tf.Tensor2D;
};

/** A model's layers, and how many of them lie below the bridge: the study's rule is half. */
export function middleOf({ layers }: LanguageModel): { layers: Layers; below: number } {
  if (layers) return { layers, below: Math.floor(layers.depth / 2) };
  throw new InputError("This model's engine exposes no middle layer. Choose a tfjs model.");
}

/** The message, as [slots, 64], from the sender's state at each token. */
export function resample(bridge: MiddleBridge, states: Float32Array[]): tf.Tensor2D {
  const normed = layerNorm(matrixOf(states));
  const slots = attend(
    bridge.slotQueries,
    tf.matMul(normed, bridge.senderKey),
    tf.matMul(normed, bridge.senderValue),
  );
  return tf.mul(directions(slots), SLOT_NORM);
}

/** The receiver's states, as [tokens, width], once each has read the message. A message of zeros changes nothing. */
export function read(bridge: MiddleBridge, states: Float32Array[], message: tf.Tensor2D): tf.Tensor2D {
  const stream = matrixOf(states);
  const queries: tf.Tensor2D = tf.matMul(layerNorm(stream), bridge.receiverQuery);
  const heard = attend(queries, tf.matMul(message, bridge.slotKey), tf.matMul(message, bridge.slotValue));
  return tf.add(stream, tf.matMul(heard, bridge.output));
}

/** A score is twice a cosine, so no token can take all the attention. */
function attend(queries: tf.Tensor2D, keys: tf.Tensor2D, values: tf.Tensor2D): tf.Tensor2D {
  const cosines = tf.matMul(directions(queries), directions(keys), false, true);
  return tf.matMul(tf.softmax(tf.mul(cosines, 2)), values);
}

function directions(rows: tf.Tensor2D): tf.Tensor2D {
  return tf.div(rows, tf.sqrt(tf.add(tf.sum(tf.square(rows), 1, true), 1e-16)));
}

function layerNorm(rows: tf.Tensor2D): tf.Tensor2D {
  const centred = tf.sub(rows, tf.mean(rows, 1, true));
  return tf.div(centred, tf.sqrt(tf.add(tf.mean(tf.square(centred), 1, true), 1e-5)));
}

export function matrixOf(rows: Float32Array[]): tf.Tensor2D {
  const values = new Float32Array(rows.length * rows[0].length);
  for (const [at, row] of rows.entries()) values.set(row, at * row.length);
  return tf.tensor2d(values, [rows.length, rows[0].length]);
}

/** The rows of each matrix that `compute` gives. No tensor outlives the call. */
export function evaluate(compute: () => tf.Tensor2D[]): Float32Array[][] {
  return tf.tidy(compute).map((matrix) => {
    const [values, [rows, width]] = [matrix.dataSync<"float32">(), matrix.shape];
    matrix.dispose();
    return Array.from({ length: rows }, (_, row) => values.subarray(row * width, (row + 1) * width));
  });
}

export function encodeMiddleBridge(bridge: MiddleBridge): Uint8Array {
  const tensors = Object.entries(bridge).map(([name, tensor]) => [
    name,
    { shape: tensor.shape, values: tensor.dataSync() },
  ]);
  return encodeSafetensors(Object.fromEntries(tensors));
}

export function decodeMiddleBridge(file: Uint8Array): MiddleBridge {
  const tensors = [...decodeSafetensors(file)].map(([name, stored]) => [
    name,
    tf.tensor(float32Of(stored, name), stored.shape),
  ]);
  return Object.fromEntries(tensors) as MiddleBridge;
}
