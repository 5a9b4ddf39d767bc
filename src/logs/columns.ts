// What each column of a table is for, as its names, its first rows and the user's options say.
import { InputError } from "../core/input-error.ts";
import { isRecord, kindOfCell, type Look, lookOf, sampleOf } from "./cells.ts";
import { guessMessage, type LookAt, loneTimeIn, question, uncheckedIn } from "./guess.ts";
import { type Field, optionsText } from "./layout.ts";
import { checkCounts } from "./limits.ts";
import type { NumberColumn, Numbers } from "./numbers.ts";
import type { Reading } from "./reading.ts";
import { type Cast, castOf, give, hinted, namesOf } from "./roles.ts";
import { type TimeUnits, timeUnits } from "./times.ts";

export interface TableRow {
  line: number;
  cellAt: (place: number) => unknown;
}

export interface Columns {
  cast: Cast;
  placeOf: (field: Field) => number;
  /** The message's, then the context's. */
  numeric: NumberColumn[];
  /** The user did not name the message. */
  isGuessed: boolean;
  /** See `Guess`. */
  rivals: Field[];
  /** A time that no option names. */
  clock?: Field;
  timeUnits: TimeUnits;
}

export function chooseColumns(
  names: string[],
  head: TableRow[],
  reading: Reading,
  numbers: Numbers,
): Columns {
  const { outline, layout, like } = reading;
  const cellsAt = (place: number): unknown[] => head.map(({ cellAt }) => cellAt(place));
  outline.fields = names.map((name, place) => {
    const isGroup = cellsAt(place).some(isRecord) && names.some((other) => other.startsWith(`${name}.`));
    return { name, samples: cellsAt(place).slice(0, 3).map(sampleOf), ...(isGroup && { isGroup }) };
  });
  checkCounts(head.length, 1);
  const places = new Map(outline.fields.map((field, place) => [field, place]));
  const placeOf = (field: Field): number => places.get(field) as number;
  const looks = names.map((_, place) => lookOf(cellsAt(place)));
  const lookAt = (field: Field): Look => looks[placeOf(field)];

  const cast = castOf(reading);
  if (layout.sender === undefined) give(cast, "sender", hinted("sender", outline.fields).slice(0, 1));
  requireKeys(cast, reading);
  const isGuessed = cast.messages.length === 0 && layout.messages === undefined;
  const guess = isGuessed ? guessMessage(outline, lookAt) : undefined;
  if (guess) give(cast, "messages", guess.message);
  if (cast.messages.length + cast.id.length + cast.sent.length === 0) throw question(outline, []);
  openGroups(cast, reading, lookAt);
  outline.unchecked = uncheckedIn(outline, layout, lookAt);
  const clock = loneTimeIn(outline, layout, lookAt);

  const isText = (field: Field): boolean => {
    const { kind, hasText } = lookAt(field);
    const isCalled = (name: string): boolean => name.toLowerCase() === field.name.toLowerCase();
    if (like?.messages.some(isCalled)) return like.texts.some(isCalled);
    // A word in a guessed family of numbers is a fault, and is refused as one.
    return (
      (kind === "text" && !(isGuessed && cast.messages.length > 1)) || (hasText && layout.tokens === true)
    );
  };
  const columnOf = (field: Field): NumberColumn => {
    const column = { name: field.name, place: placeOf(field) };
    if (field.role === "messages" && isText(field)) return { ...column, isText: true };
    const first =
      lookAt(field).kind === "list" && head.find(({ cellAt }) => kindOfCell(cellAt(column.place)) === "list");
    if (!first) return column;
    const { length } = numbers.itemsIn(first.cellAt(column.place), column, first.line);
    return { ...column, list: { length, line: first.line } };
  };
  const numeric = [...cast.messages, ...cast.context].map(columnOf);
  const [sent, received] = [cast.sent, cast.received].map(
    ([field]) => field && head[0].cellAt(placeOf(field)),
  );
  const units = timeUnits({ sent, received }, like?.timeUnits);
  if (layout.axes) reading.notes.push("A table has no axes, so --axes was not used.");
  return { cast, placeOf, numeric, isGuessed, rivals: guess?.rivals ?? [], clock, timeUnits: units };
}

function requireKeys(cast: Cast, reading: Reading): void {
  const { fields, noun } = reading.outline;
  if (cast.done.length > 0 || reading.layout.window) return;
  const [episode] = hinted("episode", fields);
  const [step] = [
    ...hinted("step", fields),
    ...fields.filter(({ name, role }) => name === "t" && role !== "context"),
  ];
  const lacksStep = cast.step.length === 0 && step && reading.layout.step === undefined;
  const perhaps = optionsText({
    episode: cast.episode.length === 0 && episode?.name,
    step: lacksStep && step.name,
  });
  const guess = perhaps && `, perhaps ${perhaps}`;
  if (cast.episode.length === 0) {
    throw new InputError(
      `No ${noun} is called "episode". Name it with --episode${guess}. Or cut a continuous log with --window 20, or at its end flags with --done. The file has ${namesOf(fields, 20)}.`,
    );
  }
  if (lacksStep) throw new InputError(`No ${noun} is called "step". Name it with --step${guess}.`);
}

/** An object that holds only numbers is read as those numbers. One with text in it is a JSON message. */
function openGroups(cast: Cast, { outline }: Reading, lookAt: LookAt): void {
  for (const role of ["messages", "context"] as const) {
    const opened = cast[role].flatMap((field) => {
      if (!field.isGroup) return field;
      const parts = outline.fields.filter(
        ({ name, role, isGroup }) => name.startsWith(`${field.name}.`) && !role && !isGroup,
      );
      const isNumbers = parts.every((part) => ["number", "list", "flag"].includes(lookAt(part).kind));
      if (role === "messages" && !isNumbers) return field;
      field.role = undefined;
      return parts;
    });
    cast[role] = [];
    give(cast, role, opened);
  }
}
