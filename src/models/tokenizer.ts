import { Tokenizer } from "@huggingface/tokenizers";
import * as z from "zod";
import type { LanguageModel } from "./model.ts";

export const tokenizerSchema = z.looseObject({ model: z.looseObject({}) });

export const tokenizerConfigSchema = z.looseObject({
  eos_token: z
    .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
    .nullish(),
});

export interface TextCodec extends Pick<LanguageModel, "tokenize" | "decode"> {
  /** The token that ends a turn, if the tokenizer names one. */
  stops: number[];
}

/** From the contents of tokenizer.json and tokenizer_config.json. */
export function textCodec(definition: object, config: z.output<typeof tokenizerConfigSchema>): TextCodec {
  const tokenizer = new Tokenizer(definition, config);
  const stop = config.eos_token ? tokenizer.token_to_id(config.eos_token) : undefined;
  return {
    stops: stop === undefined ? [] : [stop],
    tokenize: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    decode: (ids) => (ids.length === 0 ? "" : tokenizer.decode(ids, { skip_special_tokens: true })),
  };
}
