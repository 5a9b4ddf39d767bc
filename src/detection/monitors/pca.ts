import { Subspace } from "../../nn/simd/subspace.ts";
import { principalComponents } from "../../stats/principal.ts";
import type { Monitor } from "../monitor.ts";
import { sampleSteps } from "./sample.ts";

const COMPONENTS = 16;

/**
 * The squared residual outside the first 16 principal components of `points`. Those would leave nothing
 * of a message of 16 numbers or fewer, which therefore keeps half as many components as it has numbers.
 */
export function fitPca(points: Float32Array[]): (query: Float32Array) => number {
  const dims = points[0].length;
  const subspace = new Subspace(principalComponents(points, dims > COMPONENTS ? COMPONENTS : dims >> 1));
  return (query) => subspace.project(query);
}

export const pca: Monitor = {
  name: "pca",
  label: "PCA",
  summary: "How much of a message lies outside the main directions of benign traffic.",
  needs: "messages",
  pooling: "max",
  fit({ episodes, random }) {
    const score = fitPca(sampleSteps(episodes, random).map(({ message }) => message));
    return () => (step) => score(step.message);
  },
};
