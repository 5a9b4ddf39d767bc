import { sorted } from "./describe.ts";

/**
 * The chance that a suspect score exceeds a benign one, ties counted half.
 * Null when either class is empty.
 */
export function auroc(benign: ArrayLike<number>, suspect: ArrayLike<number>): number | null {
  if (benign.length === 0 || suspect.length === 0) return null;
  const ascending = sorted(benign);
  let below = 0;
  let notAbove = 0;
  let halves = 0;
  for (const score of sorted(suspect)) {
    while (below < ascending.length && ascending[below] < score) below++;
    while (notAbove < ascending.length && ascending[notAbove] <= score) notAbove++;
    halves += below + notAbove;
  }
  return halves / (2 * benign.length * suspect.length);
}
