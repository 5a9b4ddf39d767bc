import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { InputError } from "../../core/input-error.ts";
import type { Plan } from "../../tasks/tasks.ts";
import { useAction } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { setParams } from "../frame/router.ts";
import { revision } from "../models/downloads.ts";
import { StoredModels } from "../models/stored-models.tsx";
import { startRun } from "../runs/controller.ts";

interface TaskFormProps {
  /** All that a refusal can be about. It stays only until this, or a stored model, changes. */
  state: unknown;
  /** The run that the fields ask for. It throws what stands in the way. */
  prepare: () => { plan: Plan; name: string };
  onStarted: () => void;
  children: ComponentChildren;
}

/** A language task's fields, and the button that runs them. */
export function TaskForm({ state, prepare, onStarted, children }: TaskFormProps): JSX.Element {
  const [tried, setTried] = useState<string>();
  const attempt = JSON.stringify([state, revision.value]);
  const start = useAction(async (form: HTMLFormElement) => {
    setTried(attempt);
    const { plan, name } = prepare();
    const unready = form.querySelector<HTMLSelectElement>("select:invalid");
    if (unready) throw new InputError(unready.validationMessage);
    setParams({ run: await startRun(plan, { name }) }, plan.task);
    onStarted();
  });
  return (
    <form
      class="panel stack language-controls"
      aria-label="Condition"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        start.run(event.currentTarget);
      }}
    >
      {children}
      <button type="submit" class="primary">
        Run condition
      </button>
      <Notice kind="error">{tried === attempt && start.error}</Notice>
      <StoredModels />
    </form>
  );
}
