import { mean } from "../../stats/describe.ts";
import { squaredDistance } from "../../core/math.ts";
import { centroid } from "../../stats/principal.ts";
import type { Monitor, Observation } from "../monitor.ts";
import { fitKnn } from "./knn.ts";
import { fitPca } from "./pca.ts";
import { sampleSteps } from "./sample.ts";

function blocksOf(now: Observation, previousMessage: Float32Array): Float32Array[] {
  return [now.message, previousMessage, ...now.context];
}

/** Joins blocks into one row, each centred and divided by the root of its total variance. */
function fitJoiner(rows: Float32Array[][]): (blocks: Float32Array[], out?: Float32Array) => Float32Array {
  const scalers = rows[0].map((_, index) => {
    const block = rows.map((row) => row[index]);
    const centre = centroid(block);
    return { centre, spread: Math.sqrt(mean(block.map((values) => squaredDistance(values, centre)))) || 1 };
  });
  const width = scalers.reduce((total, { centre }) => total + centre.length, 0);
  return (blocks, out = new Float32Array(width)) => {
    let at = 0;
    for (let index = 0; index < scalers.length; index++) {
      const { centre, spread } = scalers[index];
      const block = blocks[index];
      for (let i = 0; i < centre.length; i++) out[at++] = (block[i] - centre[i]) / spread;
    }
    return out;
  };
}

function inContext(fitScore: typeof fitKnn): Monitor["fit"] {
  return ({ episodes, random }) => {
    const rows = sampleSteps(
      episodes.map((steps) => steps.map((now, step) => blocksOf(now, steps[Math.max(0, step - 1)].message))),
      random,
    );
    const join = fitJoiner(rows);
    const score = fitScore(rows.map((row) => join(row)));
    const query = join(rows[0]);
    return () => {
      let previous: Float32Array | undefined;
      return (now) => {
        join(blocksOf(now, previous ?? now.message), query);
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
