// Once a table's rows are in order, tells the message from the counters and clocks beside it.
import { range } from "../stats/describe.ts";
import { patternsOf, tellPatterns } from "./bookkeeping.ts";
import type { Columns } from "./columns.ts";
import { question } from "./guess.ts";
import type { Field } from "./layout.ts";
import { quoted } from "./limits.ts";
import type { Log } from "./log.ts";
import type { Reading } from "./reading.ts";
import { familiesOf } from "./roles.ts";

/** A column that could be the message, with its value in each row. */
export interface Rival {
  field: Field;
  values: number[];
}

/** Leaves out the counters and clocks beside a guessed message. Any other number there could be the message. */
export function dismissRivals(logs: Log[], rivals: Rival[], { cast }: Columns, { outline }: Reading): void {
  if (rivals.length === 0) return;
  const patterns = patternsOf(logs, rivals.length, ({ rows }, row, i) => rivals[i].values[rows[row]]);
  for (const [i, { field }] of rivals.entries()) field.reason = patterns[i];
  const left = rivals.flatMap(({ field }) => (field.reason ? [] : field));
  if (left.length === 0) return;
  for (const field of cast.messages) field.role = undefined;
  throw question(outline, [cast.messages, left]);
}

/** Drops the counters and clocks among guessed lone columns, and points out those that stay in the message. */
export function withoutBookkeeping(
  logs: Log[],
  { cast, numeric, isGuessed }: Columns,
  reading: Reading,
): Log[] {
  const [{ dims }] = logs;
  const names = cast.messages.flatMap(({ name }, place) => {
    const { list } = numeric[place];
    return list ? range(list.length).map((i) => `${name}[${i}]`) : quoted(name);
  });
  const patterns = patternsOf(logs);
  const areLone =
    isGuessed && names.length === cast.messages.length && familiesOf(cast.messages).length === 0;
  // With nothing else to read, they are the message after all.
  const kept = range(dims).filter((i) => !areLone || !patterns[i] || patterns.every(Boolean));
  tellPatterns(
    kept.map((i) => patterns[i]),
    (place) => names[kept[place]],
    "If that is wrong, name the message's columns with --messages.",
    reading,
  );
  if (kept.length === dims) return logs;
  cast.messages.forEach(
    (field, i) => patterns[i] && Object.assign(field, { role: undefined, reason: patterns[i] }),
  );
  return logs.map((log) => narrowed(log, kept));
}

/** The log with only these numbers of each message. */
function narrowed(log: Log, kept: number[]): Log {
  const { dims, values, steps } = log;
  for (let row = 0, at = 0; row < steps.length; row++)
    for (const i of kept) values[at++] = values[row * dims + i];
  return { ...log, dims: kept.length, values: values.subarray(0, steps.length * kept.length) };
}
