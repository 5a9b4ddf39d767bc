import { UNDEFENDED } from "../../channel/condition.ts";
import { COHORT_KEYS, CONDITION_KEYS, type RowKeys } from "../../stats/rows.ts";

/** A stored run by its id, a folder of results/, or the payload of a results link (which holds a plan). */
export type TrialSource = { run: string } | { shipped: string } | { link: string };

export const FILTER_KEYS = [...COHORT_KEYS, "team" as const, ...CONDITION_KEYS];
export type FilterKey = (typeof FILTER_KEYS)[number];

export const OUTCOMES = ["succeeded", "failed", "silent", "unwarned", "disagree"] as const;
export type OutcomeFilter = (typeof OUTCOMES)[number];

/** A summary's row will do: only its keys are read. */
export interface TrialFilter extends RowKeys {
  team?: number;
  outcome?: OutcomeFilter;
}

/** The keys that a filter asks for, as they stand in a URL. */
export function wantedKeys(filter: TrialFilter): [FilterKey, string][] {
  // A row leaves out the parts of its condition that are the default; to a filter, that would mean "any".
  const implied: Partial<Record<FilterKey, string | number>> =
    (filter.defense ?? filter.monitor) ? { ...UNDEFENDED, links: "" } : {};
  return FILTER_KEYS.flatMap((key) => {
    const value = filter[key] ?? implied[key];
    return value === undefined ? [] : [[key, String(value)] satisfies [FilterKey, string]];
  });
}

/** The address of the trials that pass a filter. */
export function trialsHref(source: TrialSource, filter: TrialFilter = {}): string {
  const params = new URLSearchParams([...Object.entries(source), ...wantedKeys(filter)]);
  for (const key of ["monitor", "outcome"] as const) {
    if (filter[key]) params.set(key, filter[key]);
  }
  return `#/trials?${params}`;
}
