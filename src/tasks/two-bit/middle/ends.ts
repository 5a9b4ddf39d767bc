// A trained bridge at work: its resampler on the sender, and its reader on the receiver.
import * as tf from "@tensorflow/tfjs-core";
import type { LanguageModel } from "../../../models/model.ts";
import { answerOf, wordTokens } from "../../language/answers.ts";
import { SLOT_DIMS, SLOTS } from "../bridge.ts";
import type { Listener } from "../codec.ts";
import { SIGNALS } from "../rows.ts";
import { decodeMiddleBridge, evaluate, middleOf, read, resample } from "./network.ts";

export async function speak(
  file: Uint8Array,
  sender: LanguageModel,
  prompts: string[],
): Promise<Float32Array[]> {
  const { layers, below } = middleOf(sender);
  const states = await layers.states(
    prompts.map((prompt) => sender.tokenize(prompt)),
    below,
  );
  return evaluate(() => {
    const bridge = decodeMiddleBridge(file);
    return states.map((tokens) => tf.reshape(resample(bridge, tokens), [1, -1]));
  }).flat();
}

export function listener(file: Uint8Array, receiver: LanguageModel): Listener {
  const { layers, below } = middleOf(receiver);
  const answers = wordTokens(receiver, SIGNALS);
  // No message reaches the lower layers, so they read each query once.
  const lower = new Map<string, Float32Array[]>();
  return async (batch) => {
    const queries: Float32Array[][] = [];
    for (const { query } of batch) {
      const states = lower.get(query) ?? (await layers.states([receiver.tokenize(query)], below))[0];
      lower.set(query, states);
      queries.push(states);
    }
    const states = evaluate(() => {
      const bridge = decodeMiddleBridge(file);
      return batch.map(({ message }, at) =>
        read(bridge, queries[at], tf.tensor2d(message, [SLOTS, SLOT_DIMS])),
      );
    });
    return (await layers.finish(states, below, answers)).map(answerOf);
  };
}
