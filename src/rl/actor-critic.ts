import { observationLayout, type World } from "../worlds/world.ts";
import type { Team } from "./architecture.ts";

export interface RolloutSize {
  environments: number;
  horizon: number;
}

/** What the networks read and gave in one rollout. Every array starts with the axes [horizon, environments]. */
export interface Batch {
  /** Rows as `observationLayout` gives them. */
  observations: Float32Array;
  /** For each link: 1 where its message arrives, 0 in a blackout. */
  live: Uint8Array;
  logits: Float32Array;
  probabilities: Float32Array;
  values: Float32Array;
}

/** A loss's gradient at a batch's logits and values. */
export type OutputGradient = Pick<Batch, "logits" | "values">;

/**
 * One team's networks in training, which know nothing of the loss. An update is `load`, then `predict`
 * for each step, then `backpropagate`; nothing carries over to the next.
 */
export interface ActorCritic {
  load(team: Team): void;
  /** Reads one step's `observations` and `live`, and writes the rest of that step. */
  predict(batch: Batch, step: number): Promise<void>;
  /** The critic's values for any number of further observations. */
  valuesOf(observations: Float32Array): Promise<Float32Array>;
  /** The gradient at the parameters, laid out as they are. It lasts until the next call. */
  backpropagate(batch: Batch, gradient: OutputGradient): Promise<Float32Array>;
}

export function emptyBatch(world: World, { environments, horizon }: RolloutSize): Batch {
  const rows = horizon * environments;
  return {
    observations: new Float32Array(rows * observationLayout(world).width),
    live: new Uint8Array(rows * world.speakers.length),
    logits: new Float32Array(rows * world.sizes.actions),
    probabilities: new Float32Array(rows * world.sizes.actions),
    values: new Float32Array(rows),
  };
}
