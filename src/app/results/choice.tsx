import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { groupBy } from "../../figures/rows.ts";
import type { RowKeys } from "../../tasks/summary.ts";
import { Select } from "../controls/fields.tsx";
import { route, setParams } from "../frame/router.ts";
import { conditionLabel } from "../../evaluation/labels.ts";
import { REPLAYS } from "../../channel/condition.ts";

interface Choice {
  value: string;
  options: { value: string; label: string }[];
  onChange: (value: string) => void;
}

/** A choice kept in the URL, as props for a field. The first option is the default. */
export function useChoice(parameter: string, options: Choice["options"]): Choice {
  const asked = useComputed(() => route.value.params.get(parameter)).value;
  const first = options.at(0)?.value ?? "";
  return {
    value: options.find(({ value }) => value === asked)?.value ?? first,
    options,
    onChange: (value) => setParams({ [parameter]: value === first ? undefined : value }),
  };
}

const MOST_LANES_OF_A_PAIR = 24;

/** Narrows a long figure to an attack on one kind of link. `lanes` are the rows that it would draw. */
export function useAttackChoice(
  parameter: string,
  lanes: RowKeys[],
  few = 12,
): { field: JSX.Element | null; shows: (row: RowKeys) => boolean } {
  const valueOf = ({ attack, loss, jitter }: RowKeys): string => [attack, loss, jitter].join(" ").trim();
  const groups = groupBy(lanes, valueOf);
  const pair = REPLAYS.map((attack) => groups.get(attack) ?? []);
  const paired = pair.every(({ length }) => length > 0) && pair.flat().length <= MOST_LANES_OF_A_PAIR;
  const singles = [...groups].map(([value, [{ attack, loss, jitter }]]) => ({
    value,
    label: conditionLabel({ attack, loss, jitter }),
  }));
  const choice = useChoice(parameter, [
    ...(paired ? [{ value: REPLAYS.join(), label: "Stale and foreign replay" }] : []),
    ...singles.toSorted((a, b) => Number(a.value === "clean") - Number(b.value === "clean")),
    { value: "all", label: "All" },
  ]);
  if (lanes.length <= few || groups.size < 2) return { field: null, shows: () => true };
  return {
    field: <Select label="Attacks shown" {...choice} />,
    shows: (row) => choice.value === "all" || choice.value.split(",").includes(valueOf(row)),
  };
}
