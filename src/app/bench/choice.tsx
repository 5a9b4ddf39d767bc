import type { JSX } from "preact";
import type { Definition } from "../../channel/catalog.ts";
import { Select, TextField } from "../controls/fields.tsx";
import { choicesOf } from "../../evaluation/labels.ts";
import { setupOf } from "../../worlds/world.ts";
import { change, form, labels, world } from "./state.ts";

export type Kind = "attack" | "defense" | "fallback" | "alarm";

/** The definition that a name such as "delay:5" or "gate:knn" stands for. */
export function chosen(kind: Kind, spec: string): Definition | undefined {
  return choicesOf(kind).find(
    ({ name, parameter }) => spec === name || (parameter && spec.startsWith(`${name}:`)),
  );
}

/** Why a definition does not apply in the chosen world, if it does not. */
export function objectionTo(definition?: Definition): string | undefined {
  const lack = definition?.whyNot?.(setupOf(world.value));
  return lack && `Does not apply to ${world.value.label}: it ${lack}.`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of a catalog's definitions, with its explanation and its parameter. */
export function Choice({ kind }: { kind: Kind }): JSX.Element {
  const spec = form.value[kind];
  const current = chosen(kind, spec);
  const objection = objectionTo(current);
  // One that does not apply can still be chosen, since a disabled option could not give its reason.
  const options = choicesOf(kind).map((item) => ({
    value: item.name,
    label: objectionTo(item) ? `${item.label} (does not apply)` : item.label,
  }));
  const choose = (name: string): void => {
    const parameter = chosen(kind, name)?.parameter;
    change({ [kind]: parameter ? `${name}:${parameter.initial}` : name });
  };
  return (
    <div class="choice">
      <Select
        label={labels.value[kind]}
        hint={
          objection ? (
            <span class="bad">{objection}</span>
          ) : (
            (current?.summary ?? `There is no such ${kind}. Choose another.`)
          )
        }
        value={current?.name ?? spec}
        options={current ? options : [{ value: spec, label: spec }, ...options]}
        onChange={choose}
      />
      {current?.parameter && (
        <TextField
          label={capitalized(current.parameter.label)}
          inputMode="decimal"
          value={
            spec === current.name ? String(current.parameter.initial) : spec.slice(current.name.length + 1)
          }
          onChange={(value) => change({ [kind]: `${current.name}:${value}` })}
        />
      )}
    </div>
  );
}
