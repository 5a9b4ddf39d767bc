import { range, sum } from "../../stats/describe.ts";
import { type Random, randomStream } from "../../core/random.ts";

export const SIGNALS = ["A", "B", "C", "D"];

/** Rows are played, and shuffled, in blocks of whole groups, so that a paused run holds a balanced set. */
const BLOCK_GROUPS = 4;
export const BLOCK_ROWS = BLOCK_GROUPS * SIGNALS.length;

/** What the sender is shown. A group is one noise string with each of the four signals. */
export interface SenderRow {
  group: number;
  noise: string;
  /** An index into SIGNALS. */
  signal: number;
}

export interface TestRow extends SenderRow {
  /** Its place in the data set. A row is an episode of one step. */
  episode: number;
  /** The row whose message a foreign replay delivers here. */
  donor: number;
  /** Two signals that are not this row's, which the hint variant tells the receiver. */
  ruledOut: number[];
}

/** Test noise has an odd digit sum and all other noise an even one, so no seed can make them meet. */
function drawGroups(count: number, parity: 0 | 1, random: Random): SenderRow[] {
  const noises = new Set<string>();
  while (noises.size < count) {
    const digits = range(8).map(() => random.below(10));
    if (sum(digits) % 2 === parity) noises.add(digits.join(" "));
  }
  return [...noises].flatMap((noise, group) => SIGNALS.map((_, signal) => ({ group, noise, signal })));
}

/** Rows to fit the bridge or the monitors on, each from its own stream. */
export function trainingRows(seed: number, purpose: "bridge" | "monitors", groups = 16): SenderRow[] {
  return drawGroups(groups, 0, randomStream(seed, "two-bit", purpose));
}

export function testRows({ seed, groups }: { seed: number; groups: number }): TestRow[] {
  const stream = (...path: (string | number)[]): Random => randomStream(seed, "two-bit", ...path);
  const ordered = drawGroups(groups, 1, stream("test"));
  const shuffled = range(blockCount(groups)).flatMap((block) => {
    const rows = blockOf(ordered, block);
    return Array.from(stream("order", block).permutation(rows.length), (index) => rows[index]);
  });
  const donors = derangement(shuffled.length, stream("donors"));
  return shuffled.map((row, episode) => {
    // Each group splits the signals into two pairs, and a row's hint names the pair that it is not in.
    const partnerOfA = 1 + stream("hint", row.group).below(3);
    const isWithA = (signal: number): boolean => signal === 0 || signal === partnerOfA;
    const ruledOut = range(SIGNALS.length).filter((signal) => isWithA(signal) !== isWithA(row.signal));
    return { ...row, episode, donor: donors[episode], ruledOut };
  });
}

export function blockCount(groups: number): number {
  return Math.ceil(groups / BLOCK_GROUPS);
}

export function blockOf<Item>(rows: Item[], block: number): Item[] {
  return rows.slice(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS);
}

/** Uniform among the permutations with no fixed point. It takes e tries on average. */
function derangement(count: number, random: Random): Uint32Array {
  for (;;) {
    const order = random.permutation(count);
    if (order.every((value, index) => value !== index)) return order;
  }
}
