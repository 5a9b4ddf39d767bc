import { InputError } from "../../core/input-error.ts";
import { exp } from "../../core/math.ts";
import type { LanguageModel } from "../../models/model.ts";
import { sum } from "../../stats/describe.ts";

/** The token of each word after a space. */
export function wordTokens(model: LanguageModel, words: string[]): number[] {
  return words.map((word) => {
    const ids = model.tokenize(` ${word}`);
    if (ids.length === 1) return ids[0];
    throw new InputError(`This model cannot do the task: " ${word}" is not one token in its vocabulary.`);
  });
}

/** The next-token distribution, renormalised over the tokens whose logits these are. */
export function answerOf(logits: Float32Array): Float32Array {
  const largest = Math.max(...logits);
  const weights = Array.from(logits, (logit) => exp(logit - largest));
  const total = sum(weights);
  return Float32Array.from(weights, (weight) => weight / total);
}

/** The likeliest choice; the first of a tie. */
export function likeliest(answer: Float32Array): number {
  return answer.indexOf(Math.max(...answer));
}

export function requireFinite(outputs: Float32Array[]): void {
  if (outputs.every((output) => output.every(Number.isFinite))) return;
  throw new InputError("The model gave a number that is not finite. Try another build of it.");
}
