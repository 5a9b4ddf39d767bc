import type { JSX } from "preact";
import { findModel } from "../../models/catalog.ts";
import { sum } from "../../stats/describe.ts";
import { useAction, useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { roughSize } from "../controls/words.ts";
import { revision } from "./downloads.ts";
import { bytesIn, deleteModel, storedModels } from "./storage.ts";
import "./models.css";

/** The models that this browser keeps, whole or in part, each with a way to delete it. */
export function StoredModels(): JSX.Element {
  const { value: models = [], error } = useAsync(storedModels, [revision.value]);
  const remove = useAction(async (spec: string, button: HTMLElement) => {
    await deleteModel(spec);
    button.closest("details")?.querySelector("summary")?.focus();
    revision.value++;
  });
  return (
    // A run in another tab may have downloaded one since.
    <details class="stored-models" onToggle={() => revision.value++}>
      <summary>Stored models{models.length > 0 && ` (${roughSize(sum(models.map(bytesIn)))})`}</summary>
      <p class="hint">
        {models.length > 0
          ? "Deleting a model keeps the runs that used it."
          : "None yet. A model stays in this browser once it is downloaded."}
      </p>
      <Notice kind="error">{error ?? remove.error}</Notice>
      {models.length > 0 && (
        <ul>
          {models.map((model) => {
            const { label, engine } = findModel(model.spec);
            return (
              <li key={model.spec}>
                <span>
                  {label} <span class="hint">{engine}</span>
                </span>
                <span class="number">{roughSize(bytesIn(model))}</span>
                <button
                  type="button"
                  class="quiet"
                  aria-label={`Delete ${label}`}
                  onClick={(event) => remove.run(model.spec, event.currentTarget)}
                >
                  Delete
                </button>
              </li>
            );
          })}
        </ul>
      )}
    </details>
  );
}
