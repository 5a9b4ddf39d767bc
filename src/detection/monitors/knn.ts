import { neighbourSearch, type QueryScorer } from "../../nn/simd/neighbours.ts";
import { wideNeighbourSearch } from "../../nn/simd/wide-neighbours.ts";
import type { FittedMonitor, Monitor, Observation } from "../monitor.ts";
import { sampleSteps } from "./sample.ts";

const RANK = 5;
/** Up to this width, the tree is about as fast as a matrix product even where it rules out little. */
const WIDEST_FOR_TREE = 128;

/** The exact squared distance to the 5th nearest of `points`, or to the farthest if they are fewer. */
export function fitKnn(points: Float32Array[]): QueryScorer {
  return neighbourSearch(points, Math.min(RANK, points.length));
}

/** The same scores, for many steps at a time. */
export function fitWideKnn(points: Float32Array[]): FittedMonitor {
  const search = wideNeighbourSearch(points, Math.min(RANK, points.length));
  let known = new Map<Observation, number>();
  function ahead(steps: Observation[]): void {
    const scores = search(steps.map(({ message }) => message));
    known = new Map(steps.map((step, i) => [step, scores[i]]));
  }
  return Object.assign(() => (step: Observation) => known.get(step) ?? search([step.message])[0], { ahead });
}

export const knn: Monitor = {
  name: "knn",
  label: "kNN",
  summary: "How far a message lies from the fifth nearest of the benign messages it was fitted on.",
  needs: "messages",
  pooling: "max",
  fit({ episodes, random, inBatches }) {
    const points = sampleSteps(episodes, random).map(({ message }) => message);
    if (inBatches && points[0].length > WIDEST_FOR_TREE) return fitWideKnn(points);
    const score = fitKnn(points);
    return () => (step) => score(step.message, step);
  },
};
