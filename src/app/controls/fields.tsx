import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface FieldProps {
  label: string;
  /** One line that explains the term or the current choice. */
  hint?: ComponentChildren;
  disabled?: boolean;
}

interface ValueProps<Value> extends FieldProps {
  value: Value;
  onChange: (value: Value) => void;
}

interface Option<Value> {
  value: Value;
  label: string;
}

type Wiring = { id: string; disabled?: boolean; "aria-describedby"?: string };

function Field(props: FieldProps & { children: (wiring: Wiring) => JSX.Element }): JSX.Element {
  const { label, hint, disabled, children } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, disabled, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

export function Select<Value extends string>(
  props: ValueProps<Value> & { options: Option<Value>[] },
): JSX.Element {
  const { value, options, onChange } = props;
  return (
    <Field {...props}>
      {(wiring) => (
        <select {...wiring} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Numbers are typed here too, and stay text until a plan's parser accepts or refuses them. */
export function TextField(
  props: ValueProps<string> & { inputMode?: "numeric" | "decimal"; placeholder?: string },
): JSX.Element {
  const { value, inputMode, placeholder, onChange } = props;
  return (
    <Field {...props}>
      {(wiring) => (
        <input
          {...wiring}
          type="text"
          autocomplete="off"
          inputMode={inputMode}
          placeholder={placeholder}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function Checkbox({ label, hint, disabled, value, onChange }: ValueProps<boolean>): JSX.Element {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label} {hint && <span class="hint">{hint}</span>}
      </span>
    </label>
  );
}

/** Two to four short choices side by side: radio buttons, drawn as one switch. */
export function Segmented<Value extends string>(
  props: ValueProps<Value> & { options: Option<Value>[] },
): JSX.Element {
  const { label, hint, disabled, value, options, onChange } = props;
  const name = useId();
  return (
    <fieldset class="field" disabled={disabled}>
      <legend>{label}</legend>
      <div class="segmented">
        {options.map((option) => (
          <label key={option.value}>
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            {option.label}
          </label>
        ))}
      </div>
      {hint && <p class="hint">{hint}</p>}
    </fieldset>
  );
}

interface FileButtonProps {
  children: ComponentChildren;
  accept?: string;
  multiple?: boolean;
  /** Chooses a folder, and gives every file under it. */
  folder?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileButton({ children, accept, multiple, folder, onFiles }: FileButtonProps): JSX.Element {
  function take(input: HTMLInputElement): void {
    const files = [...(input.files ?? [])];
    // Or choosing the same file again, once mended, would do nothing.
    input.value = "";
    if (files.length > 0) onFiles(files);
  }
  return (
    <label class="button">
      {children}
      <input
        type="file"
        class="visually-hidden"
        accept={accept}
        multiple={multiple}
        {...(folder && { webkitdirectory: true })}
        onChange={(event) => take(event.currentTarget)}
      />
    </label>
  );
}
