import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { findModel, isFolder } from "../../models/catalog.ts";
import { host } from "../../models/host-browser.ts";
import type { LoadProgress } from "../../models/model.ts";
import { modelConfig } from "../../models/tfjs/files.ts";
import { InputError } from "../../core/input-error.ts";
import { useAction } from "../controls/async.tsx";
import { FileButton, TextField } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { revision } from "./downloads.ts";
import { keepFolder } from "./storage.ts";

/** Fetches config.json alone, which tells whether the model can run and how large it is. */
async function lookUp(source: string): Promise<string> {
  if (!source || isFolder(source)) {
    throw new InputError(
      "Type a name such as HuggingFaceTB/SmolLM2-135M or a URL, or press Choose a folder.",
    );
  }
  await modelConfig(host, source, {});
  return findModel(`tfjs:${source}`).spec;
}

interface OwnModelProps {
  /** What the field starts with. */
  source: string;
  onChoose: (spec: string) => void;
}

export function OwnModel({ source, onChoose }: OwnModelProps): JSX.Element {
  const [text, setText] = useState(isFolder(source) ? "" : source);
  const [copying, setCopying] = useState<LoadProgress>();
  const choose = useAction(async (find: () => Promise<string>) => {
    try {
      onChoose(await find());
    } finally {
      setCopying(undefined);
      revision.value++;
    }
  });
  const submit = (): void => choose.run(() => lookUp(text.trim()));
  // Not a form, as the picker may stand inside one.
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    submit();
  }
  return (
    <>
      <div onKeyDown={onKeyDown}>
        <TextField
          label="Hugging Face name or URL"
          hint="A Llama or Qwen2 model in safetensors, up to about 0.5B parameters."
          placeholder="owner/model"
          value={text}
          onChange={setText}
        />
      </div>
      <div class="row">
        <button type="button" aria-disabled={choose.busy} onClick={submit}>
          Look up
        </button>
        <FileButton folder onFiles={(files) => choose.run(() => keepFolder(files, setCopying))}>
          Choose a folder
        </FileButton>
      </div>
      {copying && <progress aria-label={copying.stage} value={copying.done} />}
      <Notice kind="error">{choose.error}</Notice>
    </>
  );
}
