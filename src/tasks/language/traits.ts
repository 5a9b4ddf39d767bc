import { offeredModels } from "../../models/catalog.ts";

/** A link must not make the reader's browser fetch from a host of the sender's choosing. */
export function whyUnoffered(specs: string[]): string | undefined {
  return specs.every((spec) => offeredModels.some((model) => model.spec === spec))
    ? undefined
    : "it uses a language model of its sender's own, which a link does not carry";
}
