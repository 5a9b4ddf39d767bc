import type { JSX } from "preact";
import { receiverQuery, senderPrompt, TEXT_OPENING } from "../../tasks/two-bit/prompts.ts";
import { testRows } from "../../tasks/two-bit/rows.ts";
import type { Form } from "./form.ts";

const [EXAMPLE] = testRows({ seed: 1, groups: 4 });

/** One row's way from the sender to the receiver, for the chosen channel. */
export function Sketch({ form }: { form: Form }): JSX.Element {
  return (
    <ol class="two-bit-sketch" aria-label="One row of the task">
      <li>
        <span class="hint">The sender reads</span>
        <pre>{senderPrompt(EXAMPLE)}</pre>
      </li>
      <li>
        <span class="hint">and sends</span>
        {form.channel === "text" ? (
          <pre>{`${TEXT_OPENING} …`}</pre>
        ) : (
          <p>8 × 64 numbers, through a fitted bridge</p>
        )}
      </li>
      <li>
        <span class="hint">The receiver reads that, and then</span>
        <pre>{receiverQuery(form.variant === "hint" ? EXAMPLE.ruledOut : []).trim()}</pre>
      </li>
    </ol>
  );
}
