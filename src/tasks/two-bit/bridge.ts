import { decodeColumns, encodeSafetensors } from "../../core/safetensors.ts";
import { range } from "../../stats/describe.ts";
import { SIGNALS } from "./rows.ts";

export const SLOTS = 8;
export const SLOT_DIMS = 64;
export const SLOT_NORM = 8;
export const MESSAGE_DIMS = SLOTS * SLOT_DIMS;
const RANK = SIGNALS.length;

/**
 * Sender's logits → message → receiver's soft tokens. Both halves are linear maps, but for the scaling of
 * each slot. Each was regressed onto four targets, so it has rank 4 and is kept as two thin factors.
 */
export type Bridge = {
  /** [features] The vocabulary rows whose logits it reads. */
  rows: Int32Array;
  /** [4, features] and [4] */
  readout: Float32Array;
  bias: Float32Array;
  /** [4, slots, 64] */
  codebook: Float32Array;
  /** [slots, 4, 64] How much of each target's embedding a slot calls for. */
  decoder: Float32Array;
  /** [slots, 4] The receiver's tokens that the slots stand for. */
  targets: Int32Array;
};

export function encodeBridge({ rows, readout, bias, codebook, decoder, targets }: Bridge): Uint8Array {
  return encodeSafetensors({
    rows,
    readout: { shape: [RANK, rows.length], values: readout },
    bias,
    codebook: { shape: [RANK, SLOTS, SLOT_DIMS], values: codebook },
    decoder: { shape: [SLOTS, RANK, SLOT_DIMS], values: decoder },
    targets: { shape: [SLOTS, RANK], values: targets },
  });
}

export function decodeBridge(file: Uint8Array): Bridge {
  return decodeColumns<Bridge>(file);
}

export function slotsOf(message: Float32Array): Float32Array[] {
  return range(SLOTS).map((slot) => message.subarray(slot * SLOT_DIMS, (slot + 1) * SLOT_DIMS));
}

/** The four numbers that a message is made from. The sender's output is all that it is given. */
export function readLogits(
  { readout, bias }: Pick<Bridge, "readout" | "bias">,
  logits: Float32Array,
): Float32Array {
  return bias.map((offset, k) => offset + dot(logits, readout.subarray(k * logits.length)));
}

export function messageOf({ codebook }: Pick<Bridge, "codebook">, reading: Float32Array): Float32Array {
  const codes = range(RANK).map((k) => codebook.subarray(k * MESSAGE_DIMS, (k + 1) * MESSAGE_DIMS));
  const message = blend(codes, reading);
  for (const slot of slotsOf(message)) {
    const scale = SLOT_NORM / Math.sqrt(dot(slot, slot));
    slot.set(slot.map((value) => value * scale));
  }
  return message;
}

/** `embeddings` are the receiver's own, of `bridge.targets`. */
export function softTokens(
  bridge: Bridge,
  embeddings: Float32Array[],
  message: Float32Array,
): Float32Array[] {
  return slotsOf(message).map((values, slot) => {
    const first = slot * RANK;
    const shares = range(RANK).map((k) => dot(values, bridge.decoder.subarray((first + k) * SLOT_DIMS)));
    return blend(embeddings.slice(first, first + RANK), shares);
  });
}

/** Over the length of `a`. */
function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((total, value, i) => total + value * b[i], 0);
}

function blend(vectors: Float32Array[], shares: ArrayLike<number>): Float32Array {
  return vectors[0].map((_, i) => vectors.reduce((total, vector, k) => total + shares[k] * vector[i], 0));
}
