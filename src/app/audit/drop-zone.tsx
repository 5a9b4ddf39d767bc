import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { FileButton } from "../controls/fields.tsx";
import { roughSize } from "../controls/words.ts";

interface DropZoneProps {
  label: string;
  hint: string;
  file: File | null;
  onChange: (file: File | null) => void;
}

export function DropZone({ label, hint, file, onChange }: DropZoneProps): JSX.Element {
  const id = useId();
  const [isOver, setOver] = useState(false);
  const [refusal, setRefusal] = useState("");

  function take(files: File[]): void {
    setRefusal(files.length > 1 ? "Drop one file at a time." : "");
    if (files.length === 1) onChange(files[0]);
  }
  function hover(event: DragEvent, over: boolean): void {
    event.preventDefault();
    setOver(over);
  }
  return (
    <div
      class={`drop-zone${isOver ? " over" : ""}${file ? " filled" : ""}`}
      role="group"
      aria-labelledby={id}
      onDragOver={(event) => hover(event, true)}
      onDragLeave={(event) => hover(event, false)}
      onDrop={(event) => {
        hover(event, false);
        take([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <strong id={id}>{label}</strong>
      <p class="hint">{hint}</p>
      <div class="row">
        <FileButton onFiles={take}>
          Choose a file<span class="visually-hidden"> for the {label.toLowerCase()}</span>
        </FileButton>
        <span class={file ? "drop-file" : "hint"} role="status">
          {refusal || (file ? `${file.name} (${roughSize(file.size)})` : "or drop it here")}
        </span>
        {file && (
          <button type="button" class="quiet" onClick={() => onChange(null)}>
            Remove
          </button>
        )}
      </div>
    </div>
  );
}
