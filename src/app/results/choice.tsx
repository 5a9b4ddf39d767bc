import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { REPLAYS } from "../../beacon/protocol.ts";
import { attackLabel } from "../../figures/labels.ts";
import { distinct } from "../../figures/rows.ts";
import type { RowKeys } from "../../study/summary.ts";
import { Select } from "../controls/fields.tsx";
import { route, setParams } from "../frame/router.ts";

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

/** Narrows a long figure to some of its attacks. `lanes` are the rows that it would draw. */
export function useAttackChoice(
  parameter: string,
  lanes: RowKeys[],
  few = 12,
): { field: JSX.Element | null; shows: (row: RowKeys) => boolean } {
  const attacks = distinct(lanes, ({ attack }) => attack);
  const choice = useChoice(parameter, [
    ...(REPLAYS.every((attack) => attacks.includes(attack))
      ? [{ value: REPLAYS.join(), label: "Stale and foreign replay" }]
      : []),
    ...attacks.map((attack) => ({ value: attack, label: attackLabel({ attack }) })),
    { value: "*", label: "All" },
  ]);
  if (lanes.length <= few || attacks.length < 2) return { field: null, shows: () => true };
  return {
    field: <Select label="Attacks shown" {...choice} />,
    shows: ({ attack = "" }) => choice.value === "*" || choice.value.split(",").includes(attack),
  };
}
