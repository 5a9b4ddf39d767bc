import type { RowKeys } from "../../study/summary.ts";

/** A stored run by its id, a folder of results/, or the payload of a results link (which holds a plan). */
export type TrialSource = { run: string } | { shipped: string } | { link: string };

/** The keys that tell one condition's trials from another's. */
export const CONDITION_KEYS = [
  "training",
  "setting",
  "channel",
  "variant",
  "attack",
  "defense",
  "fallback",
  "alarm",
  "loss",
  "jitter",
] as const satisfies (keyof RowKeys)[];

export const OUTCOMES = ["succeeded", "failed", "silent", "disagree"] as const;
export type OutcomeFilter = (typeof OUTCOMES)[number];

/** A summary's row will do: only its keys are read, and its measure if that is `silent-failure`. */
export interface TrialFilter extends RowKeys {
  team?: number;
  outcome?: OutcomeFilter;
  measure?: string;
}

/** The address of the trials behind a dot, a bar or a row. */
export function trialsHref(source: TrialSource, filter: TrialFilter = {}): string {
  const outcome = filter.outcome ?? (filter.measure === "silent-failure" ? "silent" : undefined);
  const view = { ...filter, outcome };
  const params = new URLSearchParams(source);
  for (const key of [...CONDITION_KEYS, "monitor", "team", "outcome"] as const) {
    if (view[key] !== undefined) params.set(key, String(view[key]));
  }
  return `#/trials?${params}`;
}
