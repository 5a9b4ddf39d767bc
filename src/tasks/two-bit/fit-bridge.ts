import { Matrix, solve } from "ml-matrix";
import { range } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import {
  type Bridge,
  MESSAGE_DIMS,
  messageOf,
  readLogits,
  SLOT_DIMS,
  SLOT_NORM,
  SLOTS,
  slotsOf,
} from "./bridge.ts";
import type { LanguageModel } from "../../models/model.ts";
import { QUERY, TARGET_TEXTS } from "./prompts.ts";
import { answerDistributions } from "./receiver.ts";
import { SIGNALS } from "./rows.ts";

const FEATURES = 128;
/** The ridge penalty, as a share of an input's mean squared length. */
const PENALTY = 1e-3;

/** Evenly spaced rows of the vocabulary: a fixed linear image of the sender's final hidden state. */
export function featureRows(vocabulary: number): Int32Array {
  const count = Math.min(FEATURES, vocabulary);
  return Int32Array.from(range(count), (index) => index * Math.floor(vocabulary / count));
}

/** The tokens, as [slots, 4], of whichever text this receiver reads best for the signal it reads worst. */
export async function chooseTargets(receiver: LanguageModel): Promise<Int32Array> {
  const query = receiver.tokenize(QUERY);
  const candidates = [];
  for (const text of TARGET_TEXTS) {
    const tokens = SIGNALS.map((signal) =>
      receiver.tokenize(text.replace("X", signal).repeat(SLOTS)).slice(-SLOTS),
    );
    const answers = await answerDistributions(
      receiver,
      tokens.map((ids) => [...ids, ...query]),
    );
    candidates.push({ tokens, merit: Math.min(...answers.map((answer, signal) => answer[signal])) });
  }
  const { tokens } = candidates.reduce((best, next) => (next.merit > best.merit ? next : best));
  return Int32Array.from(range(SLOTS).flatMap((slot) => tokens.map((ids) => ids[slot])));
}

export interface Examples {
  /** Each training row's logits at `rows`, and its signal. Every signal comes equally often. */
  logits: Float32Array[];
  signals: number[];
  rows: Int32Array;
  targets: Int32Array;
}

/** Regresses the logits onto a random code for each signal, then each slot onto its target's embedding. */
export function fitBridge({ logits, signals, rows, targets }: Examples, seed: number): Bridge {
  const oneHot = new Matrix(signals.map((signal) => SIGNALS.map((_, k) => Number(k === signal))));
  const inputs = new Matrix(logits);
  const centre = inputs.mean("column");
  const weights = ridge(inputs.subRowVector(centre), oneHot);
  const offsets = weights.mmul(Matrix.columnVector(centre)).to1DArray();

  const random = randomStream(seed, "two-bit", "codebook");
  const codebook = new Float32Array(SIGNALS.length * MESSAGE_DIMS);
  for (let start = 0; start < codebook.length; start += SLOT_DIMS) {
    random.onSphere(codebook.subarray(start, start + SLOT_DIMS), SLOT_NORM);
  }
  const encoder = {
    readout: Float32Array.from(weights.to1DArray()),
    bias: Float32Array.from(offsets, (offset) => 1 / SIGNALS.length - offset),
    codebook,
  };

  const messages = logits.map((row) => slotsOf(messageOf(encoder, readLogits(encoder, row))));
  const decoder = range(SLOTS).flatMap((slot) =>
    ridge(new Matrix(messages.map((slots) => slots[slot])), oneHot).to1DArray(),
  );
  return { rows, ...encoder, decoder: Float32Array.from(decoder), targets };
}

/** Weights as [outputs, inputs], with no intercept. */
function ridge(inputs: Matrix, outputs: Matrix): Matrix {
  const transposed = inputs.transpose();
  const gram = transposed.mmul(inputs);
  // A sender whose output never changes has nothing to scale by, and any penalty gives it zero weights.
  const penalty = (PENALTY * gram.trace()) / inputs.rows || 1;
  return solve(gram.add(Matrix.eye(gram.rows, gram.rows, penalty)), transposed.mmul(outputs)).transpose();
}
