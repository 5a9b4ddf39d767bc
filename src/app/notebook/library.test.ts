import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { withDraft } from "./cells.ts";
import { isEdited, loadNotebook, openNotebookFile } from "./library.ts";
import { writeNotebook } from "./shelf.ts";

test("an edit is kept, and a second tab cannot overwrite it", async () => {
  const notebook = await loadNotebook("study");
  expect(isEdited(notebook)).toBe(false);
  await writeNotebook({ ...notebook, cells: withDraft(notebook.cells, 1, "First tab") });
  await expect(writeNotebook({ ...notebook, cells: [] })).rejects.toThrow("Another tab");
  expect((await loadNotebook("study")).cells[0].draft).toBe("First tab");
});

test("a reader with no edits gets a later version's text", async () => {
  const shipped = await loadNotebook("extend");
  await writeNotebook({
    ...shipped,
    base: "Old",
    cells: [{ id: 1, kind: "note", source: "Old", original: "Old" }],
  });
  expect((await loadNotebook("extend")).cells).toEqual(shipped.cells);
});

test("an opened file is not trusted, and its byte order mark is no part of it", async () => {
  const name = await openNotebookFile(new File(["\ufeff# Mine"], "mine.md"));
  expect(await loadNotebook(name)).toMatchObject({ trusted: false, cells: [{ source: "# Mine" }] });
});

test.each([
  [" \n", "is empty"],
  [Uint8Array.of(0x23, 0xe9), "not UTF-8"],
  [Uint8Array.of(0x23, 0, 0x20, 0), "not UTF-8"],
  [new Uint8Array(2_000_001), "too large"],
])("a file that is no notebook is refused (%#)", async (content, message) => {
  await expect(openNotebookFile(new File([content], "bad.md"))).rejects.toThrow(message);
});
