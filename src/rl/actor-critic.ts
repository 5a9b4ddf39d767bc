import { listenerCount, observationLayout, type World } from "../worlds/world.ts";
import { memoryWidth, type Team } from "./architecture.ts";

export interface RolloutSize {
  environments: number;
  horizon: number;
}

/** What the networks read and gave in one rollout. Arrays start with the axes [horizon, environments]. */
export interface Batch {
  /** Rows as `observationLayout` gives them. */
  observations: Float32Array;
  /** For each link: 1 where its message arrives, 0 in a blackout. */
  live: Uint8Array;
  /** For each link, what a speaker of tokens adds to its logits. Empty in other spaces. */
  noise: Float32Array;
  /** 1 at an episode's first step, where a listener remembers nothing. */
  fresh: Uint8Array;
  /** For each listener. */
  logits: Float32Array;
  probabilities: Float32Array;
  values: Float32Array;
  /** [environments, listeners, width]: what each remembers before the first step, and after the latest. */
  firstMemory: Float32Array;
  memory: Float32Array;
  /** [tokens]: how often each has been heard. Empty in other spaces. */
  said: Float32Array;
}

/** A loss's gradient at a batch's logits, values and counts of tokens. */
export type OutputGradient = Pick<Batch, "logits" | "values"> & Partial<Pick<Batch, "said">>;

/**
 * One team's networks in training, which know nothing of the loss. An update is `load`, then `predict`
 * for each step, then `backpropagate`; nothing carries over to the next.
 */
export interface ActorCritic {
  load(team: Team): void;
  /** Reads one step's inputs, and writes its logits, probabilities and values, `memory` and `said`. */
  predict(batch: Batch, step: number): Promise<void>;
  /** The critic's values for any number of further observations. */
  valuesOf(observations: Float32Array): Promise<Float32Array>;
  /** The gradient at the parameters, laid out as they are. It lasts until the next call. */
  backpropagate(batch: Batch, gradient: OutputGradient): Promise<Float32Array>;
}

export function emptyBatch(world: World, { environments, horizon }: RolloutSize): Batch {
  const rows = horizon * environments;
  const { speakers, message, sizes } = world;
  const tokens = message.words?.length ?? 0;
  const choices = rows * listenerCount(world) * sizes.actions;
  const remembered = environments * listenerCount(world) * memoryWidth(world);
  return {
    observations: new Float32Array(rows * observationLayout(world).width),
    live: new Uint8Array(rows * speakers.length),
    noise: new Float32Array(rows * speakers.length * tokens),
    said: new Float32Array(tokens),
    fresh: new Uint8Array(rows),
    firstMemory: new Float32Array(remembered),
    memory: new Float32Array(remembered),
    logits: new Float32Array(choices),
    probabilities: new Float32Array(choices),
    values: new Float32Array(rows),
  };
}
