import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { InputError } from "../../core/input-error.ts";
import type { Cell } from "./cells.ts";

/** A reader's own notebook, or their edits to a shipped one of the same name. */
export interface Notebook {
  format: 1;
  name: string;
  cells: Cell[];
  /** The Markdown that a reset returns to. A notebook started here has none. */
  base?: string;
  /** False for an opened file, until the reader agrees to run its code. */
  trusted: boolean;
  /** Counts the saves, so that one tab cannot overwrite what another wrote. */
  revision: number;
}

interface Schema extends DBSchema {
  notebooks: { key: string; value: Notebook };
}

let opening: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>("replay-lab-notebooks", 1, {
    upgrade: (db) => void db.createObjectStore("notebooks", { keyPath: "name" }),
    // A later version in another tab is waiting to upgrade.
    blocking: () => void opening?.then((db) => db.close()),
  });
  return opening;
}

export async function listNotebooks(): Promise<Notebook[]> {
  return (await database()).getAll("notebooks");
}

export async function readNotebook(name: string): Promise<Notebook | undefined> {
  return (await database()).get("notebooks", name);
}

/** `notebook.revision` is the one last read or written, 0 for none. Returns the new one. */
export async function writeNotebook(notebook: Notebook): Promise<number> {
  const { store, done } = (await database()).transaction("notebooks", "readwrite");
  const kept = await store.get(notebook.name);
  if (kept && kept.revision !== notebook.revision) {
    throw new InputError("Another tab has changed this notebook.");
  }
  const revision = notebook.revision + 1;
  await Promise.all([store.put({ ...notebook, revision }), done]);
  return revision;
}

export async function deleteNotebook(name: string): Promise<void> {
  await (await database()).delete("notebooks", name);
}
