import { afterAll, expect, test } from "vitest";
import references from "../fixtures/smollm2-135m.json";
import { openModel } from "../open.ts";
import { expectReference } from "../test-reference.ts";

const model = await openModel("tfjs:HuggingFaceTB/SmolLM2-135M-Instruct");
afterAll(() => model.dispose());

test.each(references)("SmolLM2 has transformers' tokens for $text", ({ text, ids }) => {
  expect(model.tokenize(text)).toEqual(ids);
  expect(model.decode(ids)).toBe(text.replaceAll(/<\|im_\w+\|>/g, ""));
});

test("SmolLM2 has transformers' logits and greedy text", () => expectReference(model, references, 1e-3));
