import { sum } from "../../stats/describe.ts";
import { InputError } from "../../core/input-error.ts";
import { exp } from "../../core/math.ts";
import type { LanguageModel, Token } from "../../models/model.ts";
import { SIGNALS } from "./rows.ts";

/** Each prompt's next-token distribution, renormalised over " A", " B", " C" and " D". */
export async function answerDistributions(
  receiver: LanguageModel,
  prompts: Token[][],
): Promise<Float32Array[]> {
  const tokens = SIGNALS.map((signal) => {
    const ids = receiver.tokenize(` ${signal}`);
    if (ids.length === 1) return ids[0];
    throw new InputError(
      `This model cannot be the receiver: " ${signal}" is not one token in its vocabulary.`,
    );
  });
  return (await receiver.prefill(prompts, tokens)).map((logits) => {
    const largest = Math.max(...logits);
    const weights = Array.from(logits, (logit) => exp(logit - largest));
    const total = sum(weights);
    return Float32Array.from(weights, (weight) => weight / total);
  });
}

/** The likeliest signal; the first of a tie. */
export function likeliest(answer: Float32Array): number {
  return answer.indexOf(Math.max(...answer));
}
