// The name of this file is that of its chunk, which vite.config.ts keeps out of the offline cache.
import { InputError } from "../../core/input-error.ts";
import { identityOf } from "../identity.ts";
import type { LanguageModel, LoadOptions, Token } from "../model.ts";
import { textCodec } from "../tokenizer.ts";
import { checkPrompts, checkTokens, likeliest } from "../tokens.ts";
import { checkAdapter } from "./adapter.ts";
import type { Build } from "./build.ts";
import { buildFiles } from "./files.ts";
import { deviceLost, LONGEST, load } from "./load.ts";
import { turnsOn } from "./turns.ts";

/** Every model on offer speaks ChatML. */
const TOKENIZER_CONFIG = { eos_token: "<|im_end|>", clean_up_tokenization_spaces: false };

export async function openWebLlm(build: Build, options: LoadOptions): Promise<LanguageModel> {
  await checkAdapter(build);
  const { vocabulary, tokenizer, contents } = await buildFiles(build, options);
  const identity = await identityOf(contents, build.label, options);
  const { engine, seam, forward } = await load(build, options);
  const { tokenize, decode, stops } = textCodec(tokenizer, TOKENIZER_CONFIG);
  const inTurn = turnsOn(seam.device, () => deviceLost(build));
  const shape = { vocabulary, width: (await inTurn(() => seam.embed([0])))[0].length };

  /** Starts afresh: without the reset, a prompt would follow the one before it. */
  async function start(prompt: Token[]): Promise<Float32Array> {
    await engine.resetChat();
    const ids = prompt.map((token) => (typeof token === "number" ? token : 0));
    if (prompt.every((token) => typeof token === "number")) return forward(ids, true);
    const embedded = await seam.embed(ids);
    const rows = prompt.map((token, at) => (typeof token === "number" ? embedded[at] : token));
    return seam.withEmbeddings(rows, () => forward(ids, true));
  }

  async function continuation(prompt: Token[], limit: number): Promise<number[]> {
    const ids: number[] = [];
    while (ids.length < limit) {
      const id = likeliest(await (ids.length === 0 ? start(prompt) : forward(ids.slice(-1), false)));
      if (stops.includes(id)) break;
      ids.push(id);
    }
    return ids;
  }

  async function each<Answer>(
    prompts: Token[][],
    added: number,
    answer: (prompt: Token[]) => Promise<Answer>,
  ): Promise<Answer[]> {
    checkPrompts(shape, prompts);
    if (prompts.some(({ length }) => length + added > LONGEST)) {
      throw new RangeError(`web-llm takes up to ${LONGEST} tokens a prompt.`);
    }
    return Promise.all(prompts.map((prompt) => inTurn(() => answer(prompt))));
  }

  const model: LanguageModel = {
    identity,
    ...shape,
    tokenize,
    decode,
    async embed(ids) {
      checkTokens(shape, ids);
      return ids.length === 0 ? [] : inTurn(() => seam.embed(ids));
    },
    async prefill(prompts, rows) {
      checkTokens(shape, rows ?? []);
      return each(prompts, 0, async (prompt) => {
        const logits = await start(prompt);
        return rows ? Float32Array.from(rows, (row) => logits[row]) : logits;
      });
    },
    generate: (prompts, limit) => each(prompts, limit, (prompt) => continuation(prompt, limit)),
    // After a loss web-llm has unloaded itself, and there is nothing left to free.
    dispose: () => inTurn(() => engine.unload()).catch(() => {}),
  };
  await checkSeam(model, build.label).catch(async (error) => {
    await model.dispose();
    throw error;
  });
  return model;
}

/** Soft tokens rest on web-llm's internals, so each load proves that they act as the tokens they spell. */
async function checkSeam(model: LanguageModel, label: string): Promise<void> {
  const ids = model.tokenize("Signal:");
  const [hard, soft] = await model.prefill([ids, await model.embed(ids)]);
  // A failed shader leaves zeros, which would agree too.
  if (
    hard.some((logit) => logit !== hard[0]) &&
    hard.every((logit, id) => Math.abs(logit - soft[id]) <= 1e-4)
  )
    return;
  throw new InputError(
    `${label} failed its self-test on this GPU, so its results can't be trusted. Choose the tfjs engine.`,
  );
}
