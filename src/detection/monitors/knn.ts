import { neighbourSearch, type QueryScorer } from "../../nn/simd/neighbours.ts";
import type { Monitor } from "../monitor.ts";
import { sampleSteps } from "./sample.ts";

const RANK = 5;

/** The exact squared distance to the 5th nearest of `points`, or to the farthest if they are fewer. */
export function fitKnn(points: Float32Array[]): QueryScorer {
  return neighbourSearch(points, Math.min(RANK, points.length));
}

export const knn: Monitor = {
  name: "knn",
  label: "kNN",
  summary: "How far a message lies from the fifth nearest of the benign messages it was fitted on.",
  needs: "messages",
  pooling: "max",
  fit({ episodes, random }) {
    const score = fitKnn(sampleSteps(episodes, random).map(({ message }) => message));
    return () => (step) => score(step.message, step);
  },
};
