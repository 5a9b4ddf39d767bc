import type { Predictor } from "../channel/fallbacks.ts";
import type { MessageSpace } from "../channel/spaces.ts";
import type { Random } from "../core/random.ts";
import { fitLinear } from "../stats/regression.ts";
import { sampleSteps } from "./monitors/sample.ts";

/**
 * A linear model of the next message. Applied again and again it fades toward the mean message, as its
 * certainty should; scaling it back to the usual norm does worse than holding the message. Tokens
 * have nothing between them to fade to, so there it gives the likeliest.
 */
export function fitPredictor(episodes: Float32Array[][], random: Random, space?: MessageSpace): Predictor {
  const pairs = sampleSteps(
    episodes.map((messages) => messages.slice(1).map((next, step) => ({ now: messages[step], next }))),
    random,
  );
  const predict = fitLinear(
    pairs.map(({ now }) => now),
    pairs.map(({ next }) => next),
  );
  return (message) => space?.nearest?.(predict(message)) ?? predict(message);
}
