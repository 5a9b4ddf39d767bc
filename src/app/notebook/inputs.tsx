import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Segmented, Select } from "../controls/fields.tsx";
import { mount } from "./mount.ts";

/** An element with a `value` and "input" events, which is what `view` reads. */
function input<Value>(
  initial: Value,
  draw: (value: Value, set: (value: Value) => void) => JSX.Element,
): HTMLElement {
  function Control(): JSX.Element {
    const [value, setValue] = useState(initial);
    function set(next: Value): void {
      setValue(next);
      Object.assign(element, { value: next }).dispatchEvent(new Event("input"));
    }
    // The control's own event may come before its value is set.
    return (
      <div class="cell-input" onInput={(event) => event.stopPropagation()}>
        {draw(value, set)}
      </div>
    );
  }
  const element = Object.assign(mount(<Control />), { value: initial });
  return element;
}

/** `options` is a list of values, or an object from labels to values. The first is chosen. */
export function choice(label: string, options: unknown[] | Record<string, unknown>): HTMLElement {
  const entries = Array.isArray(options)
    ? options.map((value) => [String(value), value] as const)
    : Object.entries(options);
  const values = entries.map(([, value]) => value);
  const Control = entries.length <= 4 ? Segmented : Select;
  return input(values[0], (value, set) => (
    <Control
      label={label}
      value={String(values.indexOf(value))}
      options={entries.map(([name], at) => ({ value: String(at), label: name }))}
      onChange={(at) => set(values[Number(at)])}
    />
  ));
}

interface SliderOptions {
  min?: number;
  max?: number;
  step?: number;
  value?: number;
}

export function slider(
  label: string,
  { min = 0, max = 100, step = 1, value = min }: SliderOptions = {},
): HTMLElement {
  return input(value, (shown, set) => (
    <div class="field">
      <label>
        {label}: {shown}
        <input
          type="range"
          {...{ min, max, step }}
          value={shown}
          onInput={(event) => set(event.currentTarget.valueAsNumber)}
        />
      </label>
    </div>
  ));
}

/** Its value counts the presses. */
export function button(label: string): HTMLElement {
  return input(0, (presses, set) => (
    <button type="button" onClick={() => set(presses + 1)}>
      {label}
    </button>
  ));
}
