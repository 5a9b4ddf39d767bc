import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { findModel, isFolder } from "../../models/catalog.ts";
import { host } from "../../models/host-browser.ts";
import { modelConfig } from "../../models/tfjs/files.ts";
import { InputError } from "../../core/input-error.ts";
import { useAction } from "../controls/async.tsx";
import { TextField } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { revision } from "./downloads.ts";
import { FolderButton } from "./folder-button.tsx";

/** Fetches config.json alone, which tells whether the model can run and how large it is. */
async function lookUp(source: string, signal: AbortSignal): Promise<string> {
  if (!source || isFolder(source)) {
    throw new InputError(
      "Type a name such as HuggingFaceTB/SmolLM2-135M or a URL, or press Choose a folder.",
    );
  }
  await modelConfig(host, source, { signal });
  return findModel(`tfjs:${source}`).spec;
}

interface OwnModelProps {
  /** What the field starts with. */
  source: string;
  onChoose: (spec: string) => void;
}

export function OwnModel({ source, onChoose }: OwnModelProps): JSX.Element {
  const [text, setText] = useState(isFolder(source) ? "" : source);
  const request = useRef<AbortController | undefined>(undefined);
  // A late answer must not replace what the user has chosen since.
  const abandon = (): void => request.current?.abort();
  useEffect(() => abandon, []);
  const choose = useAction(async () => {
    const { signal } = (request.current = new AbortController());
    try {
      onChoose(await lookUp(text.trim(), signal));
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      revision.value++;
    }
  });
  // Not a form, as the picker may stand inside one.
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    choose.run();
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
        <button type="button" onClick={() => (choose.busy ? abandon() : choose.run())}>
          {choose.busy ? "Stop looking" : "Look up"}
        </button>
        <FolderButton onStart={abandon} onKept={onChoose} />
      </div>
      <Notice kind="error">{choose.error}</Notice>
    </>
  );
}
