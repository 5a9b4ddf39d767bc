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
 * AUROC as a function of how often each cluster was drawn. It ranks once, so that a bootstrap draw
 * costs one pass. Pass the same counts twice where the two classes are paired.
 */
export function resampledAuroc(
  benign: ClusteredScores,
  suspect: ClusteredScores,
): (benignCounts: ArrayLike<number>, suspectCounts: ArrayLike<number>) => number {
  const low = byScore(benign);
  const high = byScore(suspect);
  const size = low.scores.length;
  // For each suspect score, how many benign ones are below it, and how many are not above it.
  const below = new Uint32Array(high.scores.length);
  const notAbove = new Uint32Array(high.scores.length);
  for (let i = 0, first = 0, last = 0; i < high.scores.length; i++) {
    while (first < size && low.scores[first] < high.scores[i]) first++;
    while (last < size && low.scores[last] <= high.scores[i]) last++;
    [below[i], notAbove[i]] = [first, last];
  }
  const weightBefore = new Float64Array(size + 1);
  return (benignCounts, suspectCounts) => {
    for (let i = 0, total = 0; i < size; i++) weightBefore[i + 1] = total += benignCounts[low.clusters[i]];
    let halves = 0;
    let suspectWeight = 0;
    for (let i = 0; i < below.length; i++) {
      const weight = suspectCounts[high.clusters[i]];
      halves += weight * (weightBefore[below[i]] + weightBefore[notAbove[i]]);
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
