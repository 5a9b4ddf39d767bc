import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { openDB } from "idb";
import { beforeAll, expect, test } from "vitest";
import { blocksOf } from "./cells.ts";
import { formatNotebook } from "./document.ts";
import { listTitles, loadNotebook, openNotebookFile } from "./library.ts";
import { writeNotebook } from "./shelf.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/0.1.0/${name}`, import.meta.url), "utf8");
const { name, version, store, keyPath, records } = JSON.parse(fixture("database.json"));

beforeAll(async () => {
  const db = await openDB(name, version, { upgrade: (made) => made.createObjectStore(store, { keyPath }) });
  for (const record of records) await db.put(store, record);
  db.close();
});

test("the notebooks database of 0.1.0 opens with every cell and draft, and takes further edits", async () => {
  const [own, edited] = records;
  expect(await listTitles()).toContainEqual({ name: own.name, title: "Stale replay, again" });
  expect(await loadNotebook(own.name)).toEqual(own);
  // A reset leads to today's text.
  const base = readFileSync(`notebooks/${edited.name}.md`, "utf8");
  const loaded = await loadNotebook(edited.name);
  expect(loaded).toEqual({ ...edited, base });
  expect(await writeNotebook(loaded)).toBe(edited.revision + 1);
});

test("a notebook file of 0.1.0 opens, and is saved again byte for byte", async () => {
  const text = fixture("notebook.md");
  const { cells } = await loadNotebook(await openNotebookFile(new File([text], "notebook.md")));
  expect(cells.map(({ kind }) => kind)).toEqual(["note", "echo", "code", "code"]);
  expect(formatNotebook(blocksOf(cells))).toBe(text);
});
