import { signal } from "@preact/signals";
import { messageOf } from "../../core/input-error.ts";
import { type Cell, cellsOf, nextId, withDraft, withDraftApplied, withMoved } from "./cells.ts";
import { type CellKind, parseNotebook } from "./document.ts";
import { type Hang, HangGuard } from "./hang-guard.ts";
import { isEdited, isShipped } from "./library.ts";
import { type Notebook, writeNotebook } from "./shelf.ts";

/** One open notebook: its cells, what the reader does to them, and their saving. */
export class Session {
  readonly notebook;
  /** The cell blamed for hanging an earlier page. While it is set, nothing runs. */
  readonly suspect;
  /** The cells whose editors are open. */
  readonly editing;
  /** The last deletion or reset, which can be taken back until the next change. */
  readonly undoable = signal<{ message: string; cells: Cell[] } | undefined>(undefined);
  readonly saveError = signal<string | undefined>(undefined);
  private readonly guard: HangGuard;
  /** Resolves to the stored revision once every change so far is stored. */
  private saved: Promise<number>;

  constructor(notebook: Notebook, hangs: Hang[]) {
    this.notebook = signal(notebook);
    this.guard = new HangGuard(notebook.name, hangs);
    this.suspect = signal(this.asShipped ? undefined : hangs.at(0)?.cell);
    this.editing = signal(notebook.cells.filter(({ draft }) => draft !== undefined).map(({ id }) => id));
    this.saved = Promise.resolve(notebook.revision);
  }

  get cells(): Cell[] {
    return this.notebook.value.cells;
  }

  private get asShipped(): boolean {
    return isShipped(this.notebook.value.name) && !isEdited(this.notebook.value);
  }

  get live(): boolean {
    return this.notebook.value.trusted && this.suspect.value === undefined;
  }

  /** An edit is stored before it runs, so that a hang cannot lose it. */
  async evaluate(id: number, run: () => unknown): Promise<unknown> {
    // What was never stored cannot come back after a reload, and so needs no guard.
    return (await this.saved) > 0 ? this.guard.watch(id, run) : run();
  }

  start(): void {
    if (!this.notebook.value.trusted) this.change({ trusted: true });
    this.suspect.value = undefined;
  }

  setEditing(id: number, open: boolean): void {
    const others = this.editing.value.filter((other) => other !== id);
    this.editing.value = open ? [...others, id] : others;
  }

  type(id: number, text: string): void {
    this.change({ cells: withDraft(this.cells, id, text) });
  }

  apply(id: number): void {
    this.change({ cells: withDraftApplied(this.cells, id) });
    if (id === this.suspect.value) this.suspect.value = undefined;
  }

  /** Adds a cell after the given one, or else at the end, and opens its editor. */
  add(kind: CellKind, after?: number): void {
    const id = nextId(this.cells);
    const at = this.cells.findIndex((cell) => cell.id === after) + 1 || this.cells.length;
    this.change({ cells: this.cells.toSpliced(at, 0, { id, kind, source: "" }) });
    this.setEditing(id, true);
  }

  move(id: number, by: -1 | 1): void {
    this.change({ cells: withMoved(this.cells, id, by) });
  }

  remove(id: number): void {
    this.replace(
      this.cells.filter((cell) => cell.id !== id),
      "The cell is deleted.",
    );
    this.setEditing(id, false);
  }

  resetCell(id: number): void {
    const restore = ({ kind, source, original = source }: Cell): Cell => ({
      id,
      kind,
      source: original,
      original,
    });
    this.replace(
      this.cells.map((cell) => (cell.id === id ? restore(cell) : cell)),
      "The cell is reset.",
    );
    this.setEditing(id, false);
  }

  reset(): void {
    this.replace(cellsOf(parseNotebook(this.notebook.value.base ?? "")), "The notebook is reset.");
    this.editing.value = [];
  }

  undo(): void {
    this.change({ cells: this.undoable.value?.cells ?? this.cells });
  }

  close(): void {
    this.guard.close();
  }

  private replace(cells: Cell[], message: string): void {
    const before = this.cells;
    this.change({ cells });
    this.undoable.value = { message, cells: before };
    if (this.asShipped) this.start();
  }

  private change(changes: Partial<Notebook>): void {
    const notebook = { ...this.notebook.value, ...changes };
    this.saved = this.saved.then(async (revision) => {
      try {
        const written = await writeNotebook({ ...notebook, revision });
        this.saveError.value = undefined;
        return written;
      } catch (error) {
        this.saveError.value = messageOf(error);
        return revision;
      }
    });
    this.undoable.value = undefined;
    this.notebook.value = notebook;
  }
}
