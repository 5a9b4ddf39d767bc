import { quantileOfSorted, sorted } from "./describe.ts";
import type { Interval } from "./interval.ts";
import type { Random } from "../core/random.ts";

/** How often each of `clusters` clusters comes up when that many are drawn with replacement. */
export function resampleCounts(clusters: number, random: Random): Uint32Array {
  const counts = new Uint32Array(clusters);
  for (let i = 0; i < clusters; i++) counts[random.below(clusters)]++;
  return counts;
}

/** The central share `level` of a statistic's bootstrap draws. */
export function percentileInterval(draws: ArrayLike<number>, level: number): Interval {
  const ascending = sorted(draws);
  return {
    low: quantileOfSorted(ascending, (1 - level) / 2),
    high: quantileOfSorted(ascending, (1 + level) / 2),
  };
}

/** Scores, each with the index of the cluster (an episode, a group of rows) that it belongs to. */
export interface ClusteredScores {
  scores: ArrayLike<number>;
  clusters: ArrayLike<number>;
}

/**
 * AUROC as a function of how often each cluster was drawn. It sorts once, so that a bootstrap draw
 * costs one pass. Pass the same counts twice where the two classes are paired.
 */
export function resampledAuroc(
  benign: ClusteredScores,
  suspect: ClusteredScores,
): (benignCounts: ArrayLike<number>, suspectCounts: ArrayLike<number>) => number {
  const low = byScore(benign);
  const high = byScore(suspect);
  const weightBefore = new Float64Array(low.scores.length + 1);
  return (benignCounts, suspectCounts) => {
    const size = low.scores.length;
    for (let i = 0; i < size; i++) weightBefore[i + 1] = weightBefore[i] + benignCounts[low.clusters[i]];
    let below = 0;
    let notAbove = 0;
    let halves = 0;
    let suspectWeight = 0;
    for (let i = 0; i < high.scores.length; i++) {
      while (below < size && low.scores[below] < high.scores[i]) below++;
      while (notAbove < size && low.scores[notAbove] <= high.scores[i]) notAbove++;
      const weight = suspectCounts[high.clusters[i]];
      halves += weight * (weightBefore[below] + weightBefore[notAbove]);
      suspectWeight += weight;
    }
    return halves / (2 * weightBefore[size] * suspectWeight);
  };
}

function byScore({ scores, clusters }: ClusteredScores): ClusteredScores {
  const order = Array.from(scores, (_, i) => i).sort((a, b) => scores[a] - scores[b]);
  return {
    scores: Float64Array.from(order, (i) => scores[i]),
    clusters: Uint32Array.from(order, (i) => clusters[i]),
  };
}
