// Rows with named cells, as CSV, JSON lines and Parquet all give.
import { jsonMessage } from "../channel/features.ts";
import type { Message } from "../channel/message.ts";
import { InputError } from "../core/input-error.ts";
import { listed } from "../core/words.ts";
import { range, sum } from "../stats/describe.ts";
import { plain, shown } from "./cells.ts";
import { type Columns, chooseColumns, type TableRow } from "./columns.ts";
import { hasClash, type Rows, sortedLogs } from "./episodes.ts";
import { LabelList, labelOf } from "./labels.ts";
import type { Field } from "./layout.ts";
import { checkCounts, quoted, unusable } from "./limits.ts";
import { rowOf } from "./log.ts";
import { Numbers, widthOf } from "./numbers.ts";
import type { Contents, Reading } from "./reading.ts";
import { adviseOnUnread, type Cast, namesOf } from "./roles.ts";
import { dismissRivals, type Rival, withoutBookkeeping } from "./side-columns.ts";
import { Identities } from "./texts.ts";
import { nanosecondsOf, roughTime } from "./times.ts";

/** So many rows settle what each column holds. */
export const HEAD_ROWS = 100;
const BLOCK_ROWS = 1024;
const TOTAL = /^((grand |sub)?totals?|sum|average):?$/i;

/** Collects a table's rows, which may come in any order. */
export class TableReader {
  private readonly columns: Columns;
  private readonly cast: Cast;
  private readonly place: Columns["placeOf"];
  private readonly numbers: Numbers;
  private readonly dims: number;
  private readonly width: number;
  private readonly rivals: Rival[];
  private readonly clock?: { field: Field; last: number };
  private readonly identities?: Identities;
  private readonly lines: number[] = [];
  private readonly blocks: Float32Array[] = [];
  /** By row, for the first rows that could not be read but may be padding. */
  private readonly faults = new Map<number, InputError>();
  private readonly unreadable = new Set<number>();
  private readonly labels = { episode: new LabelList(), sender: new LabelList() };
  private readonly perRow = {
    step: [] as number[],
    done: [] as number[],
    mask: [] as number[],
    lengths: [] as number[],
    id: [] as string[],
    sent: [] as bigint[],
    received: [] as bigint[],
  };

  /** `head` is only looked at: every row must still be added. */
  constructor(
    names: string[],
    head: TableRow[],
    private readonly reading: Reading,
    private readonly unit: "Line" | "Row",
  ) {
    this.numbers = new Numbers(unit, reading.outline.noun);
    this.columns = chooseColumns(names, head, reading, this.numbers);
    const { cast, placeOf, numeric, rivals, clock } = this.columns;
    [this.cast, this.place] = [cast, placeOf];
    this.rivals = rivals.map((field) => ({ field, values: [] }));
    if (clock) this.clock = { field: clock, last: -Infinity };
    const widths = numeric.map(widthOf);
    this.dims = sum(widths.slice(0, cast.messages.length));
    this.width = sum(widths);
    if (numeric.some(({ isText }) => isText)) this.identities = new Identities();
  }

  /** The places of the columns that `add` looks at. */
  used(): number[] {
    const fields = [
      ...Object.values(this.cast).flat(),
      ...[...this.rivals, this.clock].flatMap((one) => one?.field ?? []),
    ];
    return fields.map((field) => this.place(field));
  }

  add(row: TableRow): void {
    const { cast, perRow, unit } = this;
    const { line, cellAt } = row;
    const count = this.lines.length;
    checkCounts(count + 1, this.dims || 1, this.width - this.dims);
    this.lines.push(line);
    if (cast.episode.length > 0) {
      const id = this.label(cast.episode, row);
      if (/^(nan)?$/i.test(id)) throw new InputError(`${unit} ${line} has no episode id.`);
      if (this.reading.outline.noun === "column" && TOTAL.test(id)) {
        throw new InputError(
          `${unit} ${line} looks like a row of totals. Remove it, or give that episode another id.`,
        );
      }
      this.labels.episode.add(id);
    }
    if (cast.sender.length > 0) this.labels.sender.add(this.label(cast.sender, row));
    for (const role of ["step", "lengths"] as const) {
      if (cast[role].length === 0) continue;
      const text = this.label(cast[role], row);
      if (!/^[+-]?\d{1,15}$/.test(text)) {
        const what = role === "step" ? "step" : "length";
        throw new InputError(`${unit} ${line}: the ${what} is ${shown(text)}, not a whole number.`);
      }
      perRow[role].push(Number(text));
    }
    for (const role of ["done", "mask"] as const) {
      if (cast[role].length > 0)
        perRow[role].push(Math.max(...cast[role].map((field) => this.flag(field, row))));
    }

    for (const { field, values } of this.rivals)
      values.push(this.numbers.read(cellAt(this.place(field)), line));

    if (count % BLOCK_ROWS === 0) this.blocks.push(new Float32Array(BLOCK_ROWS * this.width));
    if (perRow.mask.at(-1) === 0) return;
    this.watchClock(row);
    try {
      this.addFreshness(row, count);
      this.numbers.fill(this.numbersOf(count), this.columns.numeric, cellAt, line);
      this.identities?.set(count, this.textOf(row));
    } catch (error) {
      // Whether the row is padding shows only once its episode is in order.
      if (cast.lengths.length + cast.done.length === 0 || !(error instanceof InputError)) throw error;
      this.unreadable.add(count);
      if (this.faults.size < BLOCK_ROWS) this.faults.set(count, error);
    }
  }

  /** A message of several columns has the identity of them all. */
  private textOf({ cellAt }: TableRow): Message {
    const { messages } = this.cast;
    if (messages.length === 1) return this.numbers.lastText as Message;
    return jsonMessage(messages.map((field) => plain(cellAt(this.place(field)))));
  }

  private watchClock({ cellAt }: TableRow): void {
    const { clock, reading } = this;
    if (!clock) return;
    const time = roughTime(cellAt(this.place(clock.field)));
    if (time < clock.last)
      reading.outline.unchecked = { ...reading.outline.unchecked, sent: clock.field.name };
    if (!Number.isNaN(time)) clock.last = time;
  }

  private addFreshness(row: TableRow, index: number): void {
    const { cast, perRow, unit } = this;
    if (cast.id.length > 0) {
      const id = this.label(cast.id, row);
      if (/^(nan)?$/i.test(id)) throw new InputError(`${unit} ${row.line} has no id in ${namesOf(cast.id)}.`);
      // Cloned, or each id would keep alive the megabyte of text that it was cut from.
      perRow.id[index] = structuredClone(id);
    }
    for (const role of ["sent", "received"] as const) {
      for (const field of cast[role]) {
        const cell = row.cellAt(this.place(field));
        // So that the time's decimal mark is checked with the others.
        this.numbers.read(cell, row.line);
        const place = (): string => `${unit} ${row.line}: ${quoted(field.name)}`;
        perRow[role][index] = nanosecondsOf(
          cell instanceof Date ? cell.toJSON() : cell,
          this.columns.timeUnits[role],
          place,
        );
      }
    }
  }

  finish(): Contents {
    const { cast, columns, reading, identities } = this;
    const { numeric, timeUnits } = columns;
    this.numbers.decimals.check();
    const rows = this.rows();
    let logs = sortedLogs(rows, reading);
    const ids = rows.episodes?.names ?? [];
    const words = ids.filter((id) => !Number.isFinite(Number(id)));
    if (words.length > 0 && words.length < ids.length / 4) {
      reading.doubts.push(`Most episode ids are numbers, but some are not: ${listed(words.map(quoted), 5)}.`);
    }
    dismissRivals(logs, this.rivals, columns, reading);
    const isTokens =
      reading.layout.tokens ??
      reading.like?.isTokens ??
      (numeric.slice(0, cast.messages.length).every(({ isText }) => isText) && identities?.areFewWords()) ===
        true;
    const unitless = Uint8Array.from(
      numeric.flatMap((column) => Array(widthOf(column)).fill(column.isText ? 1 : 0)),
    );
    if (identities) logs = logs.map((log) => identities.apply(log, isTokens, unitless));
    // A suspect log has the benign one's columns, and may be too short to judge them by.
    else if (!reading.like) logs = withoutBookkeeping(logs, columns, reading);
    adviseOnUnread(reading, cast);

    const names = (fields: Field[]): string[] => fields.flatMap(({ name, role }) => (role ? name : []));
    const texts = numeric.flatMap(({ name, isText }) => (isText ? name : []));
    return {
      logs,
      chosen: {
        messages: names(cast.messages),
        context: names(cast.context),
        texts,
        isTokens,
        timeUnits,
      },
      columns: numeric.slice(0, cast.messages.length).some(({ list }) => list) ? null : names(cast.messages),
    };
  }

  private rows(): Rows {
    const { cast, lines, dims, unit, labels, reading } = this;
    const perRow = <Name extends keyof TableReader["perRow"]>(role: Name) => {
      const values = this.perRow[role];
      return cast[role].length > 0
        ? (row: number) => values[row] as TableReader["perRow"][Name][number]
        : undefined;
    };
    const rows: Rows = {
      count: lines.length,
      dims,
      contextDims: this.width - dims,
      episodes: cast.episode.length > 0 ? labels.episode.finish("episode") : undefined,
      step: perRow("step"),
      done: perRow("done"),
      mask: perRow("mask"),
      lengths: perRow("lengths"),
      id: perRow("id"),
      sent: perRow("sent"),
      received: perRow("received"),
      copy: (row, log, place) => {
        const numbers = this.numbersOf(row);
        if (this.unreadable.has(row))
          throw (
            this.faults.get(row) ?? unusable(`A cell of ${unit.toLowerCase()} ${lines[row]}`, "unreadable")
          );
        log.values.set(numbers.subarray(0, dims), place * dims);
        if (numbers.length > dims) rowOf(log.context, place).set(numbers.subarray(dims));
      },
      places: (row, other) => `${unit}s ${lines[row]} and ${lines[other]}`,
    };
    // Agents that take turns may be one stream, so a column's name alone does not part them.
    if (
      cast.sender.length > 0 &&
      reading.layout.sender === undefined &&
      !(reading.layout.window && !rows.step) &&
      !hasClash(rows)
    ) {
      Object.assign(cast.sender[0], {
        role: undefined,
        reason: "to audit each one apart, name it with --sender",
      });
    } else if (cast.sender.length > 0) rows.senders = labels.sender.finish("sender");
    if (rows.episodes && !rows.step && reading.layout.step === undefined)
      this.requireOrder(rows.episodes.rankOf);
    return rows;
  }

  /** With no steps, the rows' order must stand for them, which it cannot if they were shuffled. */
  private requireOrder(rankOf: (row: number) => number): void {
    const seen = new Set<number>();
    for (let row = 0; row < this.lines.length && this.cast.done.length === 0; row++) {
      if (seen.has(rankOf(row)) && rankOf(row - 1) !== rankOf(row)) {
        throw new InputError(
          `No ${this.reading.outline.noun} is called "step", and ${this.unit.toLowerCase()} ${this.lines[row]} goes back to an earlier episode. Name the steps with --step. If the rows are in their order, say so with --step ''.`,
        );
      }
      seen.add(rankOf(row));
    }
    this.reading.notes.push("Nothing numbers the steps, so they are in the order of the rows.");
  }

  private label(fields: Field[], { cellAt, line }: TableRow): string {
    const partOf = (field: Field): string =>
      labelOf(cellAt(this.place(field)), () => `${this.unit} ${line}: ${quoted(field.name)}`);
    return fields.length === 1 ? partOf(fields[0]) : fields.map(partOf).join("/");
  }

  private flag(field: Field, { cellAt, line }: TableRow): number {
    const cell = cellAt(this.place(field));
    const value = this.numbers.read(cell, line);
    if (value === 0 || value === 1) return value;
    throw new InputError(`${this.unit} ${line}: ${quoted(field.name)} is ${shown(cell)}, not true or false.`);
  }

  private numbersOf(row: number): Float32Array {
    const start = (row % BLOCK_ROWS) * this.width;
    return this.blocks[Math.floor(row / BLOCK_ROWS)].subarray(start, start + this.width);
  }
}

/** For a table that is in memory. Its rows count from 0, as an array's do. */
export function readRows(
  names: string[],
  count: number,
  cellAt: (row: number, place: number) => unknown,
  reading: Reading,
): Contents {
  const rowAt = (row: number): TableRow => ({ line: row, cellAt: (place) => cellAt(row, place) });
  const table = new TableReader(names, range(Math.min(count, HEAD_ROWS)).map(rowAt), reading, "Row");
  for (let row = 0; row < count; row++) table.add(rowAt(row));
  return table.finish();
}

/** For a format that is read once from start to end: holds the first rows back until `open` has seen them. */
export function afterHead<Raw>(open: (head: Raw[]) => { table: TableReader; rowOf(raw: Raw): TableRow }): {
  add(raw: Raw): void;
  finish(): Contents;
} {
  const head: Raw[] = [];
  let opened: ReturnType<typeof open> | undefined;
  function flush(): TableReader {
    opened = open(head);
    for (const raw of head.splice(0)) opened.table.add(opened.rowOf(raw));
    return opened.table;
  }
  return {
    add(raw) {
      if (opened) opened.table.add(opened.rowOf(raw));
      else if (head.push(raw) === HEAD_ROWS) flush();
    },
    finish: () => (opened?.table ?? flush()).finish(),
  };
}
