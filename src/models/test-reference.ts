import { expect } from "vitest";
import type { LanguageModel } from "./model.ts";

/** What bench/language_reference.py recorded from Python transformers. */
interface Reference {
  ids: number[];
  rows: number[];
  logits: number[];
  softLogits: number[];
  written: number[];
}

export async function expectReference(
  model: LanguageModel,
  references: Reference[],
  tolerance: number,
): Promise<void> {
  for (const { ids, rows, logits, softLogits } of references) {
    const embedded = await model.embed(ids.slice(0, 4));
    const soft = [0, 1].map((at) => embedded[at].map((value, i) => value - embedded[at + 2][i]));
    const found = await model.prefill([ids, [...soft, ...ids]], rows);
    const errors = [logits, softLogits].flatMap((known, at) =>
      known.map((logit, i) => Math.abs(logit - found[at][i])),
    );
    expect(Math.max(...errors)).toBeLessThan(tolerance);
  }
  const prompts = references.map(({ ids }) => ids);
  expect(await model.generate(prompts, 6)).toEqual(references.map(({ written }) => written));
}
