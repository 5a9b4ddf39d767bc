import { mean } from "../../stats/describe.ts";
import { squaredDistance } from "../../core/math.ts";
import { type Scale, standardiser } from "../../nn/simd/standardiser.ts";
import { centroid } from "../../stats/principal.ts";
import type { Monitor, Observation } from "../monitor.ts";
import { fitKnn } from "./knn.ts";
import { fitPca } from "./pca.ts";
import { sampleSteps } from "./sample.ts";

function blocksOf(now: Observation, previousMessage: Float32Array): Float32Array[] {
  return [now.message, previousMessage, ...now.context];
}

/** A block is centred, and divided by the root of its total variance. */
function scaleOf(block: Float32Array[]): Scale {
  const centre = centroid(block);
  return { centre, spread: Math.sqrt(mean(block.map((values) => squaredDistance(values, centre)))) || 1 };
}

function inContext(fitScore: typeof fitKnn): Monitor["fit"] {
  return ({ episodes, random }) => {
    const rows = sampleSteps(
      episodes.map((steps) => steps.map((now, step) => blocksOf(now, steps[Math.max(0, step - 1)].message))),
      random,
    );
    const join = standardiser(rows[0].map((_, index) => scaleOf(rows.map((row) => row[index]))));
    const score = fitScore(rows.map((row) => join(row).slice()));
    return () => {
      let previous: Float32Array | undefined;
      return (now) => {
        const query = join(blocksOf(now, previous ?? now.message));
        previous = now.message;
        return score(query, now);
      };
    };
  };
}

export const contextKnn: Monitor = {
  name: "context-knn",
  label: "kNN in context",
  summary: "The kNN distance of a message together with the one before and what the listener knows.",
  needs: "context",
  pooling: "max",
  fit: inContext(fitKnn),
};

export const contextPca: Monitor = {
  name: "context-pca",
  label: "PCA in context",
  summary: "The PCA residual of a message together with the one before and what the listener knows.",
  needs: "context",
  pooling: "max",
  fit: inContext(fitPca),
};
