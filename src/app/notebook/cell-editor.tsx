import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useAsync } from "../controls/async.tsx";
import { Confirm } from "../controls/confirm.tsx";
import { Notice } from "../controls/notice.tsx";
import { type Cell, markOf } from "./cells.ts";
import type { Session } from "./session.ts";

interface CellEditorProps {
  cell: Cell;
  session: Session;
  onRun: () => void;
  onClose: () => void;
}

export function CellEditor({ cell, session, onRun, onClose }: CellEditorProps): JSX.Element {
  const { id, kind, source, draft } = cell;
  const parent = useRef<HTMLDivElement>(null);
  const { value: module, error } = useAsync(() => import("./editor.ts"), []);

  // Made anew when the source changes under it, as when a note is split into cells.
  const shown = useRef(draft ?? source);
  const outdated = useRef(0);
  if (shown.current !== (draft ?? source)) outdated.current++;
  shown.current = draft ?? source;

  useEffect(() => {
    if (!module || !parent.current) return;
    const editor = module.createEditor({
      parent: parent.current,
      text: shown.current,
      language: kind === "note" ? "markdown" : "javascript",
      label: kind === "note" ? "Note" : "Code",
      onChange(text) {
        shown.current = text;
        session.type(id, text);
      },
    });
    editor.focus();
    return () => editor.destroy();
  }, [module, outdated.current]);

  function onKeyDownCapture(event: KeyboardEvent): void {
    const action = event.key === "Enter" && event.shiftKey ? onRun : event.key === "Escape" && onClose;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  const at = session.cells.indexOf(cell);
  // Undo lasts only until the next change, so whatever discards the reader's own text asks first.
  const hasOwnText = markOf(cell) !== undefined && (draft ?? source).trim() !== "";
  const actions: [label: string, offered: boolean, act: () => void, asks?: boolean][] = [
    ["Add cell below", true, () => session.add("code", id)],
    ["Add note below", true, () => session.add("note", id)],
    ["Move up", at > 0, () => session.move(id, -1)],
    ["Move down", at < session.cells.length - 1, () => session.move(id, 1)],
    ["Reset cell", markOf(cell) === "Edited", () => session.resetCell(id), hasOwnText],
    ["Delete", true, () => session.remove(id), hasOwnText],
  ];
  return (
    <div class="cell-editor">
      <div ref={parent} onKeyDownCapture={onKeyDownCapture} />
      <Notice kind="error">
        {error && "The editor did not load. Check your connection and reload the page."}
      </Notice>
      <div class="row">
        <button type="button" onClick={onRun} aria-keyshortcuts="Shift+Enter" title="Shift+Enter">
          {session.live || session.suspect.value === id ? "Run" : "Apply"}
        </button>
        <button type="button" onClick={onClose} aria-keyshortcuts="Escape" title="Escape">
          Done
        </button>
        {actions.map(
          ([label, offered, act, asks]) =>
            offered &&
            (asks ? (
              <Confirm
                key={label}
                class="quiet"
                question="Discard what you wrote in this cell?"
                answer="Discard"
                onConfirm={act}
              >
                {label}
              </Confirm>
            ) : (
              <button key={label} type="button" class="quiet" onClick={act}>
                {label}
              </button>
            )),
        )}
        {draft !== undefined && <span class="hint">Not run yet</span>}
      </div>
    </div>
  );
}
