import { deviation, mean } from "../stats/describe.ts";

export const POOLINGS = ["max", "mean", "min", "cusum"] as const;
export type Pooling = (typeof POOLINGS)[number];

/** What CUSUM forgives at each step: the benign steps' mean plus one standard deviation. */
export function cusumAllowance(benignStepScores: ArrayLike<number>): number {
  return mean(benignStepScores) + (benignStepScores.length > 1 ? deviation(benignStepScores) : 0);
}

/** Page's running sum of the scores' excess over `allowance`, never below 0. */
export function cusum(allowance: number): (stepScore: number) => number {
  let total = 0;
  return (stepScore) => (total = Math.max(0, total + stepScore - allowance));
}

/** An episode's score from its step scores. */
export function pool(stepScores: ArrayLike<number>, pooling: Pooling, allowance: number): number {
  if (pooling === "mean") return mean(stepScores);
  const accumulate = pooling === "cusum" ? cusum(allowance) : undefined;
  let pooled = pooling === "min" ? Infinity : -Infinity;
  for (let step = 0; step < stepScores.length; step++) {
    const score = accumulate ? accumulate(stepScores[step]) : stepScores[step];
    pooled = pooling === "min" ? Math.min(pooled, score) : Math.max(pooled, score);
  }
  return pooled;
}
