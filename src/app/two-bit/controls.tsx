import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ATTACKS, CHANNELS, DEFENSES, shippedBridge } from "../../tasks/two-bit/plan.ts";
import { useAction } from "../controls/async.tsx";
import { Checkbox, Segmented, Select, TextField } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { setParams } from "../frame/router.ts";
import { ModelPicker } from "../models/model-picker.tsx";
import { StoredModels } from "../models/stored-models.tsx";
import { startRun } from "../runs/controller.ts";
import { CHANNEL_LABELS, labelOf } from "../../evaluation/labels.ts";
import { ALL, type Form, LABELS, nameOf, planOf } from "./form.ts";

const HINTS = new Map(
  Object.entries({
    latent: "Numbers that a bridge reads from the sender and turns into soft tokens.",
    text: "The baseline: the sender ends a sentence, and the receiver reads it.",
    clean: "Each row gets its own message.",
    foreign: "Each row gets another row's message. Clean rows are run beside it.",
    random: "A control: each row gets noise. Clean rows are run beside it.",
    silence: "A control: no message arrives. Clean rows are run beside it.",
    [ALL]: "The four conditions, then clean and foreign under the MAC.",
    none: "Whatever arrives is passed on.",
    mac: "A keyed tag ties each message to its row; anything else is dropped.",
    shipped: "Fitted already for these two models.",
    fit: "Fitted as the run begins, on rows that the test never uses.",
  }),
);

const BRIDGES = [
  { value: "shipped", label: "Shipped" },
  { value: "fit", label: "Fit a new one" },
];

export function Controls({ form, onStarted }: { form: Form; onStarted: () => void }): JSX.Element {
  const [tried, setTried] = useState<string>();
  const [senderReady, setSenderReady] = useState(false);
  const [receiverReady, setReceiverReady] = useState(false);
  // A refusal stays only until what it was about has changed.
  const attempt = JSON.stringify([form, senderReady, receiverReady]);
  const start = useAction(async () => {
    setTried(attempt);
    const plan = planOf(form);
    // A run would fetch a missing model itself, but not before its size has been seen and accepted.
    if (!senderReady || !receiverReady) {
      throw new Error(`Download the ${senderReady ? "receiver" : "sender"} first, or choose another model.`);
    }
    setParams({ run: await startRun(plan, { name: nameOf(plan) }) }, "two-bit");
    onStarted();
  });
  const bound = (name: keyof Form): { label: string; value: string; onChange: (value: string) => void } => ({
    label: LABELS[name],
    value: form[name],
    onChange: (value) => setParams({ [name]: value }),
  });
  const explained = (name: keyof Form): ReturnType<typeof bound> & { hint?: string } => ({
    ...bound(name),
    hint: HINTS.get(form[name]),
  });
  const hasShipped = shippedBridge(form.sender, form.receiver) !== undefined;

  return (
    <form
      class="panel stack two-bit-controls"
      aria-label="Condition"
      onSubmit={(event) => {
        event.preventDefault();
        start.run();
      }}
    >
      <Segmented
        options={CHANNELS.map((value) => ({ value, label: CHANNEL_LABELS[value] }))}
        {...explained("channel")}
      />
      <Checkbox
        label="Give the receiver a hint"
        hint="Exploratory: its query rules out two letters, so a replay can contradict it."
        value={form.variant === "hint"}
        onChange={(hinted) => setParams({ variant: hinted ? "hint" : undefined })}
      />
      <Select
        options={[
          ...ATTACKS.map((value) => ({ value, label: labelOf("attack", value) })),
          { value: ALL, label: "All conditions" },
        ]}
        {...explained("attack")}
      />
      {form.attack !== ALL && (
        <Select
          options={DEFENSES.map((value) => ({ value, label: labelOf("defense", value) }))}
          {...explained("defense")}
        />
      )}
      <ModelPicker onReady={setSenderReady} {...bound("sender")} />
      <ModelPicker onReady={setReceiverReady} {...bound("receiver")} />
      {form.channel === "latent" && (
        <Segmented
          options={BRIDGES}
          {...explained("bridge")}
          {...(!hasShipped && { value: "fit", hint: HINTS.get("fit"), disabled: true })}
        />
      )}
      <div class="two-bit-pair">
        <TextField inputMode="numeric" {...bound("groups")} />
        <TextField inputMode="numeric" {...bound("seed")} />
      </div>
      <button type="submit" class="primary">
        Run condition
      </button>
      <Notice kind="error">{tried === attempt && start.error}</Notice>
      <StoredModels />
    </form>
  );
}
