import Papa from "papaparse";
import { InputError } from "../core/input-error.ts";
import { range } from "../stats/describe.ts";
import { type Layout, matching, patternsIn } from "./layout.ts";
import { isNumeric, kindOfCell } from "./cells.ts";
import { quoted } from "./limits.ts";
import { checkLength, type LineReader } from "./lines.ts";
import type { Reading } from "./reading.ts";
import { afterHead, TableReader } from "./table.ts";
import type { TableRow } from "./columns.ts";

const DELIMITERS = [",", ";", "\t", "|", " "];
const MOST_TITLE_LINES = 50;
const QUOTED = /(^|[,;\t|])"(?:[^"]|"")*"(?!")/g;
const OPEN_QUOTE = /(^|[,;\t|])"/;

interface Line {
  text: string;
  line: number;
}

interface Header {
  delimiter: string;
  split: (text: string) => Papa.ParseResult<string[]>;
  line: number;
  /** As written, but for empty ones at the end. */
  names: string[];
  /** With those. */
  width: number;
}

/** The header is the first line that names the episode and the step; it also settles the separator. */
export function csvReader(reading: Reading): LineReader {
  const above: Line[] = [];
  let body: LineReader | undefined;

  function begin(header: Header): LineReader {
    const titles = above.filter(({ line }) => line < header.line);
    const stray = titles.find(({ text }) => looksLikeRow(header, text));
    if (stray)
      throw new InputError(`Line ${stray.line} holds a message, above the header on line ${header.line}.`);
    if (titles.length > 0) reading.notes.push(`Took the text above line ${header.line} for a title.`);
    body = bodyReader(header, reading);
    for (const { text, line } of above) if (line > header.line) body.take(text, line);
    return body;
  }

  /** A line whose quoted cell goes on in the next. */
  let open: Line | undefined;

  return {
    take(more, at) {
      if (body) return body.take(more, at);
      const { text, line } = open
        ? { text: `${open.text}\n${more}`, line: open.line }
        : { text: more, line: at };
      open =
        OPEN_QUOTE.test(text.replace(QUOTED, "$1")) && at - line < MOST_TITLE_LINES
          ? { text, line }
          : undefined;
      if (open) return;
      above.push({ text, line });
      const header = headersIn({ text, line }).find((header) => namesKeys(header, reading.layout));
      if (header) begin(header);
      else if (above.length > MOST_TITLE_LINES) begin(likeliestHeader(above, reading.layout));
    },
    finish() {
      if (open) above.push(open);
      return (body ?? begin(likeliestHeader(above, reading.layout))).finish();
    },
  };
}

/** The line as a header, by each separator. */
function headersIn({ text, line }: Line): Header[] {
  return DELIMITERS.map((delimiter) => {
    const parser = new Papa.Parser({ delimiter, newline: "\n" });
    const split: Header["split"] = (row) =>
      parser.parse(delimiter === " " ? row.trim().replace(/ +/g, " ") : row, 0, false);
    // numpy.savetxt writes its header as a comment.
    const names = (split(text.replace(/^# */, "")).data[0] ?? []).map((name) => name.trim());
    return {
      delimiter,
      split,
      line,
      names: names.slice(0, names.findLastIndex(Boolean) + 1),
      width: names.length,
    };
  });
}

function namesKeys({ names, delimiter }: Header, layout: Layout): boolean {
  const fields = names.map((name) => ({ name, samples: [] }));
  const keys = layout.window
    ? [layout.episode ?? "", layout.step ?? "", layout.messages ?? "", layout.id ?? ""]
    : [layout.episode ?? layout.done ?? "episode", layout.step ?? "step"];
  const places = keys
    .filter((value) => !value.startsWith("*"))
    .flatMap((value) => patternsIn(value, fields).slice(0, 1))
    .map((pattern) => fields.findIndex((field) => field === matching(pattern, fields)[0]));
  // A title such as "Messages by episode and step" is no header, though spaces part it.
  const isTitle = delimiter === " " && places.some((place) => place > 1);
  return names.length > 1 && places.length > 0 && !places.includes(-1) && !isTitle;
}

/** Where no line has the expected names: the first that holds a word, above a row of as many cells that holds numbers. */
function likeliestHeader(lines: Line[], { window }: Layout): Header {
  if (lines.length === 0) throw new InputError("The file is empty.");
  for (const [place, line] of lines.entries()) {
    const below = lines.slice(place + 1).map(({ text }) => text);
    const header = headersIn(line).find(({ names, width, split, delimiter }) => {
      const { data, errors } = split(delimiter === " " ? (below[0] ?? "") : below.join("\n"));
      const cells = data[0] ?? [];
      // A printed array can run over more lines than are here.
      const isWhole = data.length > 1 || errors.length === 0;
      const fits = cells.slice(width).every(isBlank) && (cells.length >= names.length || !isWhole);
      const hasNumbers = cells.map(kindOfCell).some((kind) => isNumeric(kind) || kind === "time");
      return names.length > 1 && fits && hasNumbers && names.some((name) => kindOfCell(name) === "text");
    });
    if (header) return header;
  }
  // A stream may have one column only, or no numbers.
  const headers = headersIn(lines[0]).filter(({ delimiter }) => delimiter !== " ");
  const first = headers.find(({ width }) => width > 1) ?? headers[DELIMITERS.indexOf("\t")];
  if (window && first.names.some((name) => kindOfCell(name) === "text")) return first;
  throw new InputError(
    `No header names the columns, such as "episode" and "step". The file starts ${quoted(lines[0].text)}.`,
  );
}

function looksLikeRow({ split, names }: Header, text: string): boolean {
  const [cells] = split(text).data;
  const numbers = cells.filter((cell) => isNumeric(kindOfCell(cell)));
  return cells.length >= names.length && numbers.length > names.length / 2;
}

function bodyReader(header: Header, reading: Reading): LineReader {
  const names = range(header.width).map((place) => header.names[place] || `unnamed column ${place + 1}`);
  const seen = new Set<string>();
  const twice = names.find((name) => seen.size === seen.add(name.toLowerCase()).size);
  if (twice) throw new InputError(`Line ${header.line} names the column ${quoted(twice)} twice.`);
  const rows = afterHead<TableRow>((head) => ({
    table: new TableReader(names, head, reading, "Line"),
    rowOf: (row) => row,
  }));
  /** A row whose quoted cell goes on in the next line. */
  let open: Line | undefined;
  const strayQuote = (line: number): InputError =>
    new InputError(`Line ${line} has a stray or unclosed quotation mark.`);

  return {
    take(more, at) {
      const { text, line } = open
        ? { text: `${open.text}\n${more}`, line: open.line }
        : { text: more, line: at };
      const { data, errors } = open && !more.includes('"') ? { data: [], errors: [] } : header.split(text);
      if (errors.some(({ code }) => code !== "MissingQuotes")) throw strayQuote(line);
      open = data.length === 0 || errors.length > 0 ? { text, line } : undefined;
      if (open) return checkLength(text, line);
      const [cells] = data;
      if (cells.every(isBlank)) return;
      if (cells.length < header.names.length || !cells.slice(names.length).every(isBlank)) {
        const advice = /[[(]/.test(text) ? " A list in a cell needs quotation marks." : "";
        throw new InputError(
          `Line ${line} has ${cells.length} cells, but the header on line ${header.line} has ${names.length}.${advice}`,
        );
      }
      if (header.names.every((name, place) => cells[place].trim() === name)) {
        throw new InputError(
          `Line ${line} repeats the header. If files were joined, check their episode ids and remove it.`,
        );
      }
      rows.add({ line, cellAt: (place) => cells[place] });
    },
    finish() {
      if (open) throw strayQuote(open.line);
      return rows.finish();
    },
  };
}

function isBlank(cell: string): boolean {
  return cell.trim() === "";
}
