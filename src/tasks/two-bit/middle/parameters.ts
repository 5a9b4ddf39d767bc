// The study's own parameters. It learns a product of matrices where one would do, and Adam's path depends on that.
import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../../../core/random.ts";
import { SLOT_DIMS, SLOTS } from "../bridge.ts";
import type { MiddleBridge } from "./network.ts";

const FIRST_GATE = 0.01;

export type Widths = Record<"sender" | "receiver", number>;

/** Each as [inputs, outputs], in the order of the flat vector. */
function shapesOf({ sender, receiver }: Widths): [string, [number, number]][] {
  return Object.entries<[number, number]>({
    slotQueries: [SLOTS, SLOT_DIMS],
    senderKey: [sender, SLOT_DIMS],
    senderValue: [sender, SLOT_DIMS],
    projector: [SLOT_DIMS, receiver],
    receiverQuery: [receiver, SLOT_DIMS],
    memoryKey: [receiver, SLOT_DIMS],
    memoryValue: [receiver, SLOT_DIMS],
    output: [SLOT_DIMS, receiver],
    gate: [1, 1],
  });
}

/** A linear map starts as PyTorch's does. */
export function initialParameters(widths: Widths, random: Random): Float32Array {
  const drawn = shapesOf(widths).flatMap(([name, [inputs, outputs]]) =>
    Array.from({ length: inputs * outputs }, () => {
      if (name === "gate") return FIRST_GATE;
      if (name === "slotQueries") return random.normal() / Math.sqrt(SLOT_DIMS);
      return (2 * random.uniform() - 1) / Math.sqrt(inputs);
    }),
  );
  return Float32Array.from(drawn);
}

export function tensorsOf(widths: Widths, flat: Float32Array): tf.Tensor2D[] {
  let end = 0;
  return shapesOf(widths).map(([, shape]) =>
    tf.tensor2d(flat.subarray(end, (end += shape[0] * shape[1])), shape),
  );
}

/** Multiplies the products out, which leaves the same function in fewer numbers. */
export function bridgeOf(tensors: tf.Tensor[]): MiddleBridge {
  const [
    slotQueries,
    senderKey,
    senderValue,
    projector,
    receiverQuery,
    memoryKey,
    memoryValue,
    output,
    gate,
  ] = tensors as tf.Tensor2D[];
  return {
    slotQueries,
    senderKey,
    senderValue,
    receiverQuery,
    slotKey: tf.matMul(projector, memoryKey),
    slotValue: tf.matMul(projector, memoryValue),
    output: tf.mul(output, gate),
  };
}
