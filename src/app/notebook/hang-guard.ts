/** How long the page must stay responsive after its last cell, since a cell's timer can hang it too. */
const CALM_MS = 2000;

/**
 * Leaves a mark in localStorage while a notebook's cells run. A responsive page takes the mark away
 * when the cells end or the page closes, so a mark found on opening was left by a page that hung.
 */
export class HangGuard {
  private readonly key: string;
  private readonly running: number[] = [];
  private calm?: ReturnType<typeof setTimeout>;
  private marked = false;

  constructor(notebook: string) {
    this.key = `replay-lab:running:${notebook}`;
    addEventListener("pagehide", this.release);
  }

  /** The cell that began last before an earlier page hung. */
  suspect(): number | undefined {
    const mark = localStorage.getItem(this.key);
    return mark === null ? undefined : Number(mark);
  }

  async watch<Value>(cell: number, run: () => Value): Promise<Awaited<Value>> {
    clearTimeout(this.calm);
    this.marked = true;
    this.running.push(cell);
    localStorage.setItem(this.key, String(cell));
    try {
      return await run();
    } finally {
      this.running.splice(this.running.indexOf(cell), 1);
      if (this.running.length === 0) this.calm = setTimeout(this.release, CALM_MS);
      else if (this.marked) localStorage.setItem(this.key, String(this.running.at(-1)));
    }
  }

  /** Leaves an earlier page's mark alone: a notebook stays paused until the reader runs it. */
  private readonly release = (): void => {
    if (this.marked) localStorage.removeItem(this.key);
    this.marked = false;
  };

  close(): void {
    clearTimeout(this.calm);
    removeEventListener("pagehide", this.release);
    this.release();
  }
}
