import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { CellEditor } from "./cell-editor.tsx";
import { type Cell, markOf } from "./cells.ts";
import type { Kernel } from "./kernel.ts";
import { CodeOutput, NoteOutput } from "./outputs.tsx";
import type { Session } from "./session.ts";

interface CellViewProps {
  cell: Cell;
  session: Session;
  kernel?: Kernel;
}

export function CellView({ cell, session, kernel }: CellViewProps): JSX.Element {
  const { id, kind, source } = cell;
  const [runs, setRuns] = useState(0);
  const editing = session.editing.value.includes(id);
  const mark = session.notebook.value.base === undefined ? undefined : markOf(cell);
  const Output = kind === "note" ? NoteOutput : CodeOutput;
  // Code that has not been allowed to run is there to be read.
  const unfolded = kind === "echo" || (kind === "code" && !session.live);

  const opener = useRef<HTMLButtonElement>(null);
  const wasEditing = useRef(editing);
  useEffect(() => {
    if (wasEditing.current && !editing) opener.current?.focus({ preventScroll: true });
    wasEditing.current = editing;
  }, [editing]);

  function run(): void {
    session.apply(id);
    setRuns(runs + 1);
  }

  function close(): void {
    if (cell.draft !== undefined) run();
    session.setEditing(id, false);
  }

  return (
    <div class={`cell ${kind}`} data-mark={mark}>
      {editing ? (
        <CellEditor cell={cell} session={session} onRun={run} onClose={close} />
      ) : (
        unfolded && <pre>{source}</pre>
      )}
      <Output cell={cell} session={session} kernel={kernel} runs={runs} />
      <div class="cell-margin">
        {session.suspect.value === id && <span class="badge error">Did not finish</span>}
        {mark && <span class="badge warning">{mark}</span>}
        {!editing && (
          <button type="button" class="quiet" ref={opener} onClick={() => session.setEditing(id, true)}>
            {kind === "note" ? "Edit note" : "Edit code"}
          </button>
        )}
      </div>
    </div>
  );
}
