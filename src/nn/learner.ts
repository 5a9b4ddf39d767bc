import { OWN_SIZE, STATE_SIZE } from "./networks.ts";

/** The speaker's state, then what the listener knows by itself. The critic sees it all. */
export const OBSERVATION = STATE_SIZE + OWN_SIZE;

export interface LearnerSettings {
  environments: number;
  horizon: number;
  valueWeight: number;
  entropyWeight: number;
}

/** One team's experience in one update. Every array starts with the axes [horizon, environments]. */
export interface Batch {
  /** [horizon, environments, OBSERVATION] */
  observations: Float32Array;
  /** 1 where the message is delivered, 0 where the listener gets zeros. */
  heard: Uint8Array;
  actions: Uint8Array;
  /** Standardised. */
  advantages: Float32Array;
  targets: Float32Array;
}

export interface Prediction {
  /** [environments, ACTIONS] */
  probabilities: Float32Array;
  /** [environments] */
  values: Float32Array;
}

/**
 * The arithmetic of one update, for a fixed stack of teams: all that differs between the engines.
 * Every list has one item per team, and a result lasts until its method is called again. An update
 * is `load`, then `predict` for each step, then `gradients`; nothing carries over to the next.
 */
export interface Learner {
  load(weights: Float32Array[]): void;
  /** Reads only this step's `observations` and `heard`. */
  predict(batches: Batch[], step: number): Promise<Prediction[]>;
  /** The critic's values for any number of further observations. */
  appraise(observations: Float32Array[]): Promise<Float32Array[]>;
  /** Of policy loss + valueWeight · squared value error − entropyWeight · entropy, laid out as the weights. */
  gradients(batches: Batch[]): Promise<Float32Array[]>;
}

export function emptyBatch({ environments, horizon }: LearnerSettings): Batch {
  const rows = horizon * environments;
  return {
    observations: new Float32Array(rows * OBSERVATION),
    heard: new Uint8Array(rows),
    actions: new Uint8Array(rows),
    advantages: new Float32Array(rows),
    targets: new Float32Array(rows),
  };
}
