import { Catalog, type Definition } from "./catalog.ts";
import { guardFallback } from "./receiver-guards.ts";

/** Guesses the next step's message from this step's. */
export type Predictor = (message: Float32Array) => Float32Array;

export interface FallbackContext {
  /** Fits the model on first use. */
  predictor: () => Predictor;
}

/** The last accepted message, and the step at which it was sent, as far as the receiver knows. */
export interface Accepted {
  message: Float32Array;
  step: number;
}

/** What the listener gets when nothing is accepted. Until something has been, it gets zeros. */
export interface Fallback extends Definition {
  /** Begins an episode. A result of null means zeros. */
  start(context: FallbackContext & { value?: number }): (last: Accepted, step: number) => Float32Array | null;
}

const BUILT_IN: Fallback[] = [
  {
    name: "zero",
    label: "Zeros",
    summary: "The listener gets zeros, as in a blackout.",
    start: () => () => null,
  },
  {
    name: "hold",
    label: "Hold",
    summary: "The listener gets the last accepted message again.",
    start: () => (last) => last.message,
  },
  {
    name: "predict",
    label: "Predict",
    summary: "The last accepted message is carried forward by a model fitted on benign traffic.",
    start(context) {
      let from: Accepted | undefined;
      let carried: Accepted;
      return (last, step) => {
        if (from !== last) from = carried = last;
        while (carried.step < step)
          carried = { message: context.predictor()(carried.message), step: carried.step + 1 };
        return carried.message;
      };
    },
  },
];

export const fallbacks = new Catalog("fallback", BUILT_IN, { guard: guardFallback });
