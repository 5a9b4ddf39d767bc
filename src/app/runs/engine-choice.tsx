import type { JSX } from "preact";
import type { EngineName } from "../../tasks/task.ts";
import { useAsync } from "../controls/async.tsx";
import { Segmented } from "../controls/fields.tsx";
import { ENGINE_LABELS, engineFor } from "../platform/engine.ts";

const PREFERENCES = [
  { value: "auto", label: "Automatic" },
  { value: "cpu", label: "CPU" },
  { value: "gpu", label: "WebGPU" },
];

/** Lets the user choose what trains new teams, and says what that comes to here, and why. */
export function EngineChoice(props: { value: string; onChange: (value: string) => void }): JSX.Element {
  const { value, error } = useAsync(() => engineFor(props.value), [props.value]);
  const hint = value ? `Teams train on ${ENGINE_LABELS[value.engine]}. ${value.reason}` : error;
  return <Segmented label="Engine" hint={hint} options={PREFERENCES} {...props} />;
}

export function EngineLine({ engine }: { engine: EngineName }): JSX.Element {
  const usual = useAsync(() => engineFor(), []).value;
  return (
    <p class="hint engine-line">
      Teams train on {ENGINE_LABELS[engine]}.{" "}
      {usual && (usual.engine === engine ? usual.reason : "You chose it.")}
    </p>
  );
}
