import type { JSX } from "preact";
import { labelOf } from "../../tasks/closed-loop/labels.ts";
import { Select } from "../controls/fields.tsx";
import { setParams } from "../frame/router.ts";
import { FILTER_KEYS, type FilterKey, OUTCOMES, type OutcomeFilter } from "./href.ts";
import type { Filter } from "./listing.ts";
import { type TrialUnit, valueOf, withPeers } from "./units.ts";
import { conditionWords, valueWords } from "./words.tsx";

const ALL = "*";

const OUTCOME_LABELS: Record<OutcomeFilter, string> = {
  succeeded: "Succeeded",
  failed: "Failed",
  silent: "Failed silently",
  disagree: "Conditions disagree",
};

/** What the filters can be set to in one run. */
export interface Choices {
  values: Map<FilterKey, string[]>;
  conditions: { value: string; label: string; attack: string }[];
  monitors: string[];
}

export function choicesIn(units: TrialUnit[], monitors: string[]): Choices {
  const byCondition = new Map(withPeers(units).map((unit) => [unit.condition, unit]));
  return {
    values: new Map(FILTER_KEYS.map((key) => [key, [...new Set(units.map((unit) => valueOf(unit, key)))]])),
    conditions: [...byCondition].map(([value, unit]) => ({
      value,
      label: conditionWords(unit),
      attack: valueOf(unit, "attack"),
    })),
    monitors,
  };
}

export function readFilter(params: URLSearchParams, { values, conditions, monitors }: Choices): Filter {
  const outcome = OUTCOMES.find((name) => name === params.get("outcome"));
  const versus =
    conditions.find(({ value }) => value === params.get("versus")) ??
    conditions.find(({ attack }) => attack !== params.get("attack")) ??
    conditions.at(0);
  // A key that no trial here has, such as a fallback in a task with none, filters nothing.
  const given = FILTER_KEYS.filter((key) => params.has(key) && values.get(key)?.some(Boolean));
  return {
    keys: Object.fromEntries(given.map((key) => [key, params.get(key)])),
    outcome,
    monitor: outcome === "silent" ? monitors.find((name) => name === params.get("monitor")) : undefined,
    versus: outcome === "disagree" ? versus?.value : undefined,
  };
}

export function Filters({ filter, choices }: { filter: Filter; choices: Choices }): JSX.Element {
  // What is on show goes too, so that the comparison follows the new list.
  const set = (name: string) => (value: string) =>
    setParams({ [name]: value === ALL ? undefined : value, open: undefined });
  return (
    <div class="fields trial-filters" role="group" aria-label="Filters">
      {[...choices.values].map(([key, held]) => {
        const chosen = filter.keys[key];
        // A value from the address that the run lacks is shown, as the reason for an empty list.
        const values = chosen === undefined || held.includes(chosen) ? held : [...held, chosen];
        const options = values.map((value) => ({ value, label: valueWords(key, value) }));
        return (
          values.length > 1 && (
            <Select
              key={key}
              label={key[0].toUpperCase() + key.slice(1)}
              value={chosen ?? ALL}
              options={[{ value: ALL, label: "All" }, ...options]}
              onChange={set(key)}
            />
          )
        );
      })}
      <Select
        label="Outcome"
        value={filter.outcome ?? ALL}
        options={[
          { value: ALL, label: "All" },
          ...OUTCOMES.map((value) => ({ value, label: OUTCOME_LABELS[value] })),
        ]}
        hint={filter.outcome === "silent" && "Failed, and nothing raised an alarm."}
        onChange={set("outcome")}
      />
      {filter.outcome === "silent" && choices.monitors.length > 0 && (
        <Select
          label="Missed by"
          value={filter.monitor ?? ALL}
          options={[
            { value: ALL, label: "The defense" },
            ...choices.monitors.map((value) => ({ value, label: labelOf("monitor", value) })),
          ]}
          hint={filter.monitor && "Monitors watch undefended trials."}
          onChange={set("monitor")}
        />
      )}
      {filter.versus !== undefined && (
        <Select
          label="Disagree with"
          value={filter.versus}
          options={choices.conditions}
          hint="The same episode ends otherwise there."
          onChange={set("versus")}
        />
      )}
    </div>
  );
}
