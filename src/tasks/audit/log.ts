/** A file of traffic, with its episodes in the order of their ids and its messages in the order of their steps. */
export interface Log {
  name: string;
  dims: number;
  /** The names of a message's numbers, where the file has any. */
  columns: string[] | null;
  ids: string[];
  /** The row at which each episode starts, and then the number of rows. */
  starts: Uint32Array;
  /** [rows], as the file numbers them. */
  steps: Float64Array;
  /** [rows, dims] */
  values: Float32Array;
  /** What the reader passed over, a sentence each. */
  notes: string[];
}

export function lengthOf({ starts }: Log, episode: number): number {
  return starts[episode + 1] - starts[episode];
}

/** [steps, dims] */
export function numbersOf({ starts, dims, values }: Log, episode: number): Float32Array {
  return values.subarray(starts[episode] * dims, starts[episode + 1] * dims);
}

export function messagesOf({ starts, dims, values }: Log, episode: number): Float32Array[] {
  const messages: Float32Array[] = [];
  for (let row = starts[episode]; row < starts[episode + 1]; row++) {
    messages.push(values.subarray(row * dims, (row + 1) * dims));
  }
  return messages;
}
