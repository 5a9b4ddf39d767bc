import type { LanguageModel, Token } from "../../models/model.ts";
import { answerOf, wordTokens } from "../language/answers.ts";
import { SIGNALS } from "./rows.ts";

/** Each prompt's next-token distribution, renormalised over " A", " B", " C" and " D". */
export async function answerDistributions(
  receiver: LanguageModel,
  prompts: Token[][],
): Promise<Float32Array[]> {
  return (await receiver.prefill(prompts, wordTokens(receiver, SIGNALS))).map(answerOf);
}
