import { offeredModels } from "../../models/catalog.ts";
import { whyTooFew } from "../language/statistics.ts";
import { findPublished, published } from "../study/published.ts";
import type { Traits } from "../task.ts";
import type { TwoBitPlan } from "./plan.ts";
import { SIGNALS } from "./rows.ts";
import { departuresOf } from "./summarize.ts";

export const twoBitTraits: Traits<TwoBitPlan> = {
  keys: ["channel", "variant", "attack", "defense", "monitor"],
  measures: ["accuracy", "flagged", "auroc"],
  fieldLabels: {},
  whyTooSmall: ({ groups }) => whyTooFew(groups),
  published: { source: published.source, find: (_, row) => findPublished(published.twoBitRows, row) },
  shares: (plan, other) =>
    plan.sender === other.sender && plan.receiver === other.receiver ? "agents" : "nothing",
  chance: 1 / SIGNALS.length,
  departures: departuresOf,
  // A link must not make the reader's browser fetch from a host of the sender's choosing.
  whyUnverifiable: ({ sender, receiver }) =>
    [sender, receiver].every((spec) => offeredModels.some((model) => model.spec === spec))
      ? undefined
      : "it uses a language model of its sender's own, which a link does not carry",
  methods: async (summary) => (await import("./methods.ts")).twoBitMethods(summary),
  models: ({ sender, receiver }) => [sender, receiver],
  downloads: "the plan's language models",
  inspection: { panel: "answers" },
};
