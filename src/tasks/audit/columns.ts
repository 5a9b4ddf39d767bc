import { InputError } from "../../core/input-error.ts";
import type { Log } from "./log.ts";

export function columnKeys({ columns }: Log): string[] | undefined {
  return columns?.map((name) => name.toLowerCase());
}

/** `suspect` with its numbers in the benign log's order, if both name the same columns. */
export function alignedWith(benign: Log, suspect: Log): Log {
  const { dims, values } = suspect;
  if (dims !== benign.dims) {
    throw new InputError(
      `A message has ${benign.dims} numbers in ${benign.name} but ${dims} in ${suspect.name}. Both must come from one channel.`,
    );
  }
  const names = columnKeys(suspect);
  const places = names && columnKeys(benign)?.map((name) => names.indexOf(name));
  if (!places || places.includes(-1) || places.every((place, i) => place === i)) return suspect;
  return {
    ...suspect,
    columns: benign.columns,
    values: values.map((_, at) => values[at - (at % dims) + places[at % dims]]),
    notes: [...suspect.notes, "Put the columns in the benign log's order."],
  };
}
