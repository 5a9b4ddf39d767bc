import { UNDEFENDED } from "../../channel/condition.ts";
import type { RowKeys } from "../../tasks/summary.ts";

/** A stored run by its id, a folder of results/, or the payload of a results link (which holds a plan). */
export type TrialSource = { run: string } | { shipped: string } | { link: string };

/** Trials that differ only in these keys, and stand at one index of their units, are the same episode. */
export const CONDITION_KEYS = ["attack", "defense", "fallback", "alarm", "loss", "jitter"] as const;
export const FILTER_KEYS = ["training", "setting", "channel", "variant", "team", ...CONDITION_KEYS] as const;
export type FilterKey = (typeof FILTER_KEYS)[number];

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
  // A row leaves out the parts of its condition that are the default; to a filter, that would mean "any".
  const implied: TrialFilter = (filter.defense ?? filter.monitor) ? UNDEFENDED : {};
  const view = { ...filter, outcome };
  const params = new URLSearchParams(source);
  for (const key of [...FILTER_KEYS, "monitor", "outcome"] as const) {
    const value = view[key] ?? implied[key];
    if (value !== undefined) params.set(key, String(value));
  }
  return `#/trials?${params}`;
}
