import { range } from "../../../stats/describe.ts";
import { InputError } from "../../../core/input-error.ts";
import type { Log } from "../log.ts";
import { checkCounts, quoted } from "./limits.ts";

const BLOCK_ROWS = 1024;
/** As pandas and NumPy write a whole number that was kept as a float: 7.0, 7,0 or 7.000e+00. */
const FLOAT = /^-?\d+[.,](0+|\d+e[+-]\d+)$/i;

/** Collects a text file's messages, which come in any order, and then sorts them. */
export class Rows {
  readonly dims: number;
  private readonly episodeOf = new Map<string, number>();
  private readonly episodes: number[] = [];
  private readonly steps: number[] = [];
  private readonly lines: number[] = [];
  private readonly blocks: Float32Array[] = [];

  constructor(dims: number) {
    this.dims = dims;
  }

  /** Returns the row's message, for the caller to fill. */
  add(idText: string, stepText: string, line: number): Float32Array {
    const row = this.lines.length;
    checkCounts(row + 1, this.dims);
    const [id, step] = [plain(idText), plain(stepText)];
    if (/^(nan)?$/i.test(id)) throw new InputError(`Line ${line} has no episode id.`);
    if (!/^[+-]?\d{1,15}$/.test(step)) {
      throw new InputError(`Line ${line}: the step is ${step ? quoted(step) : "blank"}, not a whole number.`);
    }
    // Cloned, or each id would keep alive the megabyte of text that it was cut from.
    if (!this.episodeOf.has(id)) this.episodeOf.set(structuredClone(id), this.episodeOf.size);
    this.episodes.push(this.episodeOf.get(id) as number);
    this.steps.push(Number(step));
    this.lines.push(line);
    if (row % BLOCK_ROWS === 0) this.blocks.push(new Float32Array(BLOCK_ROWS * this.dims));
    return this.message(row);
  }

  finish(): Pick<Log, "dims" | "ids" | "starts" | "steps" | "values"> {
    const { dims, episodes, steps, lines } = this;
    checkCounts(lines.length, dims);
    const ids = inOrder([...this.episodeOf.keys()]);
    const ranks = new Uint32Array(ids.length);
    for (const [rank, id] of ids.entries()) ranks[this.episodeOf.get(id) as number] = rank;
    const compare = (a: number, b: number): number =>
      ranks[episodes[a]] - ranks[episodes[b]] || steps[a] - steps[b];
    const order = range(lines.length).sort(compare);

    const starts = new Uint32Array(ids.length + 1);
    const values = new Float32Array(order.length * dims);
    order.forEach((row, place) => {
      const rank = ranks[episodes[row]];
      if (place > 0 && compare(order[place - 1], row) === 0) {
        throw new InputError(
          `Lines ${lines[order[place - 1]]} and ${lines[row]} both hold step ${steps[row]} of episode ${quoted(ids[rank])}.`,
        );
      }
      starts[rank + 1] = place + 1;
      values.set(this.message(row), place * dims);
    });
    return { dims, ids, starts, steps: Float64Array.from(order, (row) => steps[row]), values };
  }

  private message(row: number): Float32Array {
    const start = (row % BLOCK_ROWS) * this.dims;
    return this.blocks[Math.floor(row / BLOCK_ROWS)].subarray(start, start + this.dims);
  }
}

function plain(cell: string): string {
  const text = cell.trim();
  const value = FLOAT.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return Number.isSafeInteger(value) ? String(value) : text;
}

/** Numbers by value, as in an array; else by code unit, which no locale changes. */
function inOrder(ids: string[]): string[] {
  ids.sort();
  return ids.every((id) => Number.isFinite(Number(id))) ? ids.sort((a, b) => Number(a) - Number(b)) : ids;
}
