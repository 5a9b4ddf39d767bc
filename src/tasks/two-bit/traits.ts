import { findPublished, published } from "../study/published.ts";
import type { Traits } from "../task.ts";
import type { TwoBitPlan } from "./plan.ts";

/** A bootstrap of fewer groups is too narrow to trust. */
const LEAST_GROUPS = 16;

export const twoBitTraits: Traits<TwoBitPlan> = {
  keys: ["channel", "variant", "attack", "defense", "monitor"],
  measures: ["accuracy", "flagged", "auroc"],
  fieldLabels: {},
  whyTooSmall: ({ groups }) =>
    groups < LEAST_GROUPS ? `A verdict needs at least ${LEAST_GROUPS} groups of rows.` : undefined,
  published: { source: published.source, find: (_, row) => findPublished(published.twoBitRows, row) },
  shares: (plan, other) =>
    plan.sender === other.sender && plan.receiver === other.receiver ? "agents" : "nothing",
};
