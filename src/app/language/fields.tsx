import type { JSX } from "preact";
import { labelOf } from "../../evaluation/labels.ts";
import { Select } from "../controls/fields.tsx";
import { setParams } from "../frame/router.ts";
import { ALL } from "./form.ts";

interface Bound {
  label: string;
  value: string;
  hint?: string;
  onChange: (value: string) => void;
}

/** Gives the props that tie a control to its part of the URL. `hints` are by value. */
export function binder<Name extends string>(
  form: Record<Name, string>,
  labels: Record<string, string>,
  hints = new Map<string, string>(),
): (name: Name) => Bound {
  return (name) => ({
    label: labels[name],
    value: form[name],
    hint: hints.get(form[name]),
    onChange: (value) => setParams({ [name]: value }),
  });
}

interface ConditionFieldsProps {
  attacks: readonly string[];
  defenses: readonly string[];
  bound: (name: "attack" | "defense") => Bound;
}

export function ConditionFields({ attacks, defenses, bound }: ConditionFieldsProps): JSX.Element {
  return (
    <>
      <Select
        options={[
          ...attacks.map((value) => ({ value, label: labelOf("attack", value) })),
          { value: ALL, label: "All conditions" },
        ]}
        {...bound("attack")}
      />
      {bound("attack").value !== ALL && (
        <Select
          options={defenses.map((value) => ({ value, label: labelOf("defense", value) }))}
          {...bound("defense")}
        />
      )}
    </>
  );
}
