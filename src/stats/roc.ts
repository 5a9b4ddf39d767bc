import { quantileOfSorted, sorted } from "./describe.ts";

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

export function shareAbove(scores: ArrayLike<number>, threshold: number): number {
  let count = 0;
  for (let i = 0; i < scores.length; i++) if (scores[i] > threshold) count++;
  return count / scores.length;
}

/** For each false-positive rate, the share of suspect scores above that benign quantile. */
export function truePositiveRates(
  benign: ArrayLike<number>,
  suspect: ArrayLike<number>,
  falsePositiveRates: readonly number[],
): number[] {
  const ascending = sorted(benign);
  return falsePositiveRates.map((rate) => shareAbove(suspect, quantileOfSorted(ascending, 1 - rate)));
}
