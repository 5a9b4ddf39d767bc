import type { JSX } from "preact";
import { useAction, useAsync } from "../controls/async.tsx";
import { Confirm } from "../controls/confirm.tsx";
import { FileButton } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { saveFile } from "../controls/save-file.ts";
import { blocksOf } from "./cells.ts";
import { formatNotebook, titleOf } from "./document.ts";
import { notebookHref } from "./href.ts";
import {
  FIRST_NOTEBOOK,
  isEdited,
  isShipped,
  listTitles,
  openNotebookFile,
  startNotebook,
} from "./library.ts";
import type { Session } from "./session.ts";
import { deleteNotebook } from "./shelf.ts";

/** The list of notebooks, and what can be done with the open one as a whole. */
export function Sidebar({ name, session }: { name: string; session?: Session }): JSX.Element {
  const titles = useAsync(listTitles, []).value ?? [];
  const title = session && titleOf(session.cells);
  const goTo = useAction(async (target: Promise<string>) => location.assign(notebookHref(await target)));

  function save({ cells }: Session): void {
    const words = isShipped(name)
      ? [name]
      : titleOf(cells)
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu);
    saveFile(`${words?.join("-") ?? "notebook"}.md`, formatNotebook(blocksOf(cells)));
  }

  return (
    <div class="notebook-sidebar">
      <nav aria-label="Notebooks">
        {titles.map((item) => (
          <a
            key={item.name}
            href={notebookHref(item.name)}
            aria-current={item.name === name ? "page" : undefined}
          >
            {item.name === name ? (title ?? item.title) : item.title}
          </a>
        ))}
      </nav>
      <div class="notebook-actions">
        <button type="button" onClick={() => goTo.run(startNotebook())}>
          New notebook
        </button>
        <FileButton accept=".md,.markdown,.txt" onFiles={([file]) => goTo.run(openNotebookFile(file))}>
          Open file
        </FileButton>
        {session && (
          <button type="button" onClick={() => save(session)}>
            Save as file
          </button>
        )}
        {session && isEdited(session.notebook.value) && (
          <Confirm
            question={`Discard all your edits to “${title}”?`}
            answer="Discard"
            onConfirm={() => session.reset()}
          >
            Reset all edits
          </Confirm>
        )}
        {session && !isShipped(name) && (
          <Confirm
            question={`Delete “${title}” from this browser?`}
            answer="Delete"
            onConfirm={() => goTo.run(deleteNotebook(name).then(() => FIRST_NOTEBOOK))}
          >
            Delete notebook
          </Confirm>
        )}
      </div>
      <Notice kind="error">{goTo.error}</Notice>
    </div>
  );
}
