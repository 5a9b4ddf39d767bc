import { mean } from "../stats/describe.ts";
import { norm } from "../stats/math.ts";
import type { Random } from "../stats/random.ts";
import { fitLinear } from "../stats/regression.ts";
import { sampleSteps } from "./monitors/sample.ts";

/** Guesses the next step's message from this step's. */
export type Predictor = (message: Float32Array) => Float32Array;

/** A linear model of the next message, scaled back to the usual norm so that it does not fade. */
export function fitPredictor(episodes: Float32Array[][], random: Random): Predictor {
  const pairs = sampleSteps(
    episodes.map((messages) => messages.slice(1).map((next, step) => ({ now: messages[step], next }))),
    random,
  );
  const model = fitLinear(
    pairs.map(({ now }) => now),
    pairs.map(({ next }) => next),
  );
  const usualNorm = mean(pairs.map(({ next }) => norm(next)));
  return (message) => {
    const next = model(message);
    const scale = usualNorm / (norm(next) || 1);
    for (let i = 0; i < next.length; i++) next[i] *= scale;
    return next;
  };
}
