import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

/** How long the page must stay responsive after its last cell, since a cell's timer can hang it too. */
const CALM_MS = 2000;
/** How long another tab has to say that it is responsive. */
const ANSWER_MS = 2000;

/** A mark whose page hung or was killed. */
export interface Hang {
  key: string;
  /** The cell that began last. */
  cell: number;
}

const stemOf = (notebook: string): string => `replay-lab:running:${notebook}`;

/** The marks on a notebook that no responsive tab answers for. */
export async function findHangs(notebook: string): Promise<Hang[]> {
  // Version 0.1.0 wrote the bare stem.
  const keys = Object.keys(localStorage).filter((key) => `${key}:`.startsWith(`${stemOf(notebook)}:`));
  const answered = await Promise.all(keys.map(answers));
  return keys.flatMap((key, at) => {
    const mark = localStorage.getItem(key);
    return answered[at] || mark === null ? [] : [{ key, cell: Number(mark) }];
  });
}

function answers(key: string): Promise<boolean> {
  const channel = new BroadcastChannel(key);
  return new Promise<boolean>((resolve) => {
    channel.addEventListener("message", ({ data }) => data === "answer" && resolve(true));
    channel.postMessage("ask");
    setTimeout(resolve, ANSWER_MS, false);
  }).finally(() => channel.close());
}

/**
 * Leaves a mark in localStorage while a notebook's cells run. A responsive page answers for its mark,
 * and takes it away when the cells end or the page closes.
 */
export class HangGuard {
  private readonly key: string;
  private readonly channel: BroadcastChannel;
  private readonly earlier: Hang[];
  private readonly running: number[] = [];
  private calm?: ReturnType<typeof setTimeout>;
  private marked = false;

  /** The `earlier` marks stay until a cell runs, so that a paused notebook is still paused after a reload. */
  constructor(notebook: string, earlier: Hang[]) {
    this.key = `${stemOf(notebook)}:${bytesToHex(randomBytes(6))}`;
    this.earlier = [...earlier];
    this.channel = new BroadcastChannel(this.key);
    this.channel.addEventListener("message", () => this.channel.postMessage("answer"));
    addEventListener("pagehide", this.release);
  }

  async watch<Value>(cell: number, run: () => Value): Promise<Awaited<Value>> {
    clearTimeout(this.calm);
    for (const { key } of this.earlier.splice(0)) localStorage.removeItem(key);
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

  private readonly release = (): void => {
    if (this.marked) localStorage.removeItem(this.key);
    this.marked = false;
  };

  close(): void {
    clearTimeout(this.calm);
    removeEventListener("pagehide", this.release);
    this.release();
    this.channel.close();
  }
}
