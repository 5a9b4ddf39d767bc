import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { findModel, offeredModels, onTfjs } from "../../models/catalog.ts";
import { useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { revision } from "./downloads.ts";
import { ModelStatus } from "./model-status.tsx";
import { OwnModel } from "./own-model.tsx";
import { survey } from "./survey.ts";
import "./models.css";

const OWN = "own";
const GROUPS = { "web-llm": "On the GPU (web-llm)", tfjs: "On the CPU (tfjs)" };

interface ModelPickerProps {
  label: string;
  /** The model's name in a plan. */
  value: string;
  onChange: (spec: string) => void;
  /** Hears whether the model is stored and can run here, whenever that changes. */
  onReady?: (ready: boolean) => void;
  /** Why the task cannot use a model on its engine, if it cannot. The tfjs engine is then offered. */
  whyNot?: (spec: string) => string | undefined;
  disabled?: boolean;
}

/** Chooses a model, and gets it into this browser. */
export function ModelPicker({
  label,
  value,
  onChange,
  onReady,
  whyNot,
  disabled,
}: ModelPickerProps): JSX.Element {
  const id = useId();
  // The model that was chosen when the user asked for another, until they name one.
  const [leaving, setLeaving] = useState<string>();
  const unnamed = leaving === value;
  const offered = offeredModels.some(({ spec }) => spec === value);
  const state = useAsync(() => survey(value), [value, revision.value]);
  const found = !unnamed && state.value?.spec === value ? state.value : undefined;
  const lack = offered && !unnamed ? whyNot?.(value) : undefined;
  const ready = !lack && (found?.stored ?? false);
  useEffect(() => onReady?.(ready), [ready]);

  function choose(spec: string): void {
    setLeaving(spec === OWN ? value : undefined);
    if (spec !== OWN) onChange(spec);
  }

  return (
    <fieldset class="model-picker" aria-label={`${label} model`} disabled={disabled}>
      <div class="field">
        <label for={id}>{label}</label>
        <select
          id={id}
          value={offered && !unnamed ? value : OWN}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {Object.entries(GROUPS).map(([engine, title]) => (
            <optgroup key={engine} label={title}>
              {offeredModels
                .filter((model) => model.engine === engine)
                .map((model) => (
                  <option key={model.spec} value={model.spec}>
                    {model.label}
                  </option>
                ))}
              {engine === "tfjs" && (
                <option value={OWN}>{found && !offered ? findModel(value).label : "Another model…"}</option>
              )}
            </optgroup>
          ))}
        </select>
      </div>
      {(unnamed || !offered) && (
        <OwnModel source={offered ? "" : value.replace(/^tfjs:/, "")} onChoose={choose} />
      )}
      <Notice kind="warning">{lack && `${lack}.`}</Notice>
      {lack && (
        <button type="button" onClick={() => choose(onTfjs(value).spec)}>
          Use {onTfjs(value).label} on the CPU
        </button>
      )}
      <Notice kind="error">{!unnamed && !lack && state.error}</Notice>
      {found && !lack && <ModelStatus {...found} />}
    </fieldset>
  );
}
