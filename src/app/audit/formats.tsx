import type { JSX } from "preact";
import { LIMITS } from "../../tasks/audit/read/limits.ts";
import { counted } from "../controls/words.ts";

const SAVING = `import numpy as np

# messages[episode][step] is one message
np.save("benign.npy", np.asarray(messages, np.float32))`;

export function Formats({ open }: { open: boolean }): JSX.Element {
  return (
    <details class="audit-formats" open={open}>
      <summary>What a log looks like</summary>
      <div class="audit-pair">
        <dl>
          <dt>.npy, .npz, .safetensors</dt>
          <dd>One array: [episodes, steps, dims], or [rows, dims] for episodes of one step.</dd>
          <dt>.csv</dt>
          <dd>
            The columns <code>episode</code> and <code>step</code>, and one for each number of a message.
          </dd>
          <dt>.jsonl</dt>
          <dd>
            An object on each line, with <code>episode</code>, <code>step</code> and a <code>message</code>{" "}
            list.
          </dd>
        </dl>
        <div>
          <pre>{SAVING}</pre>
          <p class="hint">
            A few hundred benign episodes give useful intervals; a file may hold{" "}
            {counted(LIMITS.messages, "message")}. The example is synthetic: <Download name="benign.npy" />,{" "}
            <Download name="suspect.npy" />, and the <Download name="example.py" /> that writes them.
          </p>
        </div>
      </div>
    </details>
  );
}

function Download({ name }: { name: string }): JSX.Element {
  return (
    <a href={`audit/${name}`} download>
      {name}
    </a>
  );
}
