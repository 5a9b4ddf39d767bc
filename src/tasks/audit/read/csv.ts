import Papa from "papaparse";
import { InputError } from "../../../core/input-error.ts";
import type { Log } from "../log.ts";
import { Decimals } from "./decimals.ts";
import { isUsable, quoted, unusable } from "./limits.ts";
import type { LineReader } from "./lines.ts";
import { Rows } from "./rows.ts";

const DELIMITERS = [",", ";", "\t", "|", " "];
const MOST_TITLE_LINES = 50;
/** What pandas, R and spreadsheets call a column of row numbers. */
const INDEX = /^(|index|level_0|unnamed: \d+(\.\d+)?)$/;
const TOTAL = /^\s*((grand |sub)?totals?|sum|average):?\s*$/i;

type Split = (text: string) => Papa.ParseResult<string[]>;

interface Header {
  split: Split;
  line: number;
  /** As written. */
  names: string[];
  /** Places in a row. */
  episode: number;
  step: number;
  numbers: number[];
  indexes: number[];
}

/** The header is the first line that names both `episode` and `step`; it also settles the separator. */
export function csvReader(): LineReader<Omit<Log, "name">> {
  const titles: { text: string; line: number }[] = [];
  const decimals = new Decimals();
  let table: { header: Header; rows: Rows } | undefined;

  function takeTitle(text: string, line: number): void {
    const header = headerIn(text, line);
    if (!header) {
      if (titles.push({ text, line }) > MOST_TITLE_LINES) throw noHeader(titles[0].text);
      return;
    }
    const stray = titles.find((title) => looksLikeRow(header, title.text));
    if (stray) throw new InputError(`Line ${stray.line} holds a message, above the header on line ${line}.`);
    table = { header, rows: new Rows(header.numbers.length) };
  }

  return {
    ending: /\r?\n|\r(?!$)/,
    take: (text, line) =>
      table ? takeRow(table.header, table.rows, decimals, text, line) : takeTitle(text, line),
    finish() {
      if (!table) throw titles.length > 0 ? noHeader(titles[0].text) : new InputError("The file is empty.");
      decimals.check();
      const { names, numbers, indexes, line } = table.header;
      const notes = [
        ...(titles.length > 0 ? [`Took the text above line ${line} for a title.`] : []),
        ...indexes.map((place) => `Left out column ${place + 1}, which is empty or numbers the rows.`),
      ];
      return { ...table.rows.finish(), columns: numbers.map((place) => names[place]), notes };
    },
  };
}

function noHeader(first: string): InputError {
  return new InputError(
    `No header names the columns "episode" and "step". The file starts ${quoted(first)}.`,
  );
}

function headerIn(text: string, line: number): Header | undefined {
  for (const delimiter of DELIMITERS) {
    const parser = new Papa.Parser({ delimiter, newline: "\n" });
    const split: Split = (row) =>
      parser.parse(delimiter === " " ? row.trim().replace(/ +/g, " ") : row, 0, false);
    // numpy.savetxt writes its header as a comment.
    const names = (split(text.replace(/^# */, "")).data[0] ?? []).map((name) => name.trim());
    const keys = names.map((name) => name.toLowerCase());
    const [episode, step] = [keys.indexOf("episode"), keys.indexOf("step")];
    // A title such as "Messages by episode and step" is no header, though spaces part it.
    if (episode < 0 || step < 0 || (delimiter === " " && episode + step > 1)) continue;

    const others = [...keys.keys()].filter((place) => place !== episode && place !== step);
    const numbers = others.filter((place) => !INDEX.test(keys[place]));
    const seen = new Set(["episode", "step"]);
    const twice = numbers.find((place) => seen.size === seen.add(keys[place]).size);
    if (twice !== undefined)
      throw new InputError(`Line ${line} names the column ${quoted(names[twice])} twice.`);
    if (numbers.length === 0) throw new InputError(`Line ${line} names no column for the message's numbers.`);
    return {
      split,
      line,
      names,
      episode,
      step,
      numbers,
      indexes: others.filter((place) => INDEX.test(keys[place])),
    };
  }
  return undefined;
}

function looksLikeRow({ split, step, numbers }: Header, text: string): boolean {
  const [cells] = split(text).data;
  return [step, ...numbers].every((place) => isUsable(new Decimals().read(cells[place] ?? "", 0)));
}

function takeRow(header: Header, rows: Rows, decimals: Decimals, text: string, line: number): void {
  const { names, numbers, indexes } = header;
  const { data, errors } = header.split(text);
  if (errors.length > 0) throw new InputError(`Line ${line} has a stray or unclosed quotation mark.`);
  const [cells] = data;
  if (cells.every(isBlank)) return;
  if (cells.length < names.length || !cells.slice(names.length).every(isBlank)) {
    throw new InputError(
      `Line ${line} has ${cells.length} cells, but the header on line ${header.line} has ${names.length}.`,
    );
  }
  if (cells[header.step].trim() === names[header.step]) {
    throw new InputError(
      `Line ${line} repeats the header. If files were joined, check their episode ids and remove it.`,
    );
  }
  if (TOTAL.test(cells[header.episode])) {
    throw new InputError(
      `Line ${line} looks like a row of totals. Remove it, or give that episode another id.`,
    );
  }
  for (const place of indexes) {
    // Row numbers come before the message. Anything else under such a name may be a part of it.
    if (!isBlank(cells[place]) && !(place < numbers[0] && /^\s*\d+\s*$/.test(cells[place]))) {
      throw new InputError(
        `Line ${line} has ${quoted(cells[place])} in column ${place + 1}. Give that column a name of its own, or remove it.`,
      );
    }
  }
  const message = rows.add(cells[header.episode], cells[header.step], line);
  for (let i = 0; i < numbers.length; i++) {
    const cell = cells[numbers[i]];
    const value = decimals.read(cell, line);
    if (!isUsable(value)) {
      throw unusable(
        `Line ${line}, column ${quoted(names[numbers[i]])}`,
        isBlank(cell) ? "blank" : quoted(cell),
        adviceOn(cell),
      );
    }
    message[i] = value;
  }
}

function adviceOn(cell: string): string {
  if (/\d[.,\s]\d{3}[.,\s]\d/.test(cell)) return " Save it with no thousands separator.";
  return /^[^\d]{4,}$/.test(cell) ? " Remove any column that is not part of the message." : "";
}

function isBlank(cell: string): boolean {
  return cell.trim() === "";
}
