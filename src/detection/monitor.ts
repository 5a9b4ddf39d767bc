import type { Random } from "../core/random.ts";
import type { Definition } from "../channel/catalog.ts";
import type { Pooling } from "./pooling.ts";

/** What a monitor sees at one step. */
export interface Observation {
  message: Float32Array;
  /** What the receiver knows by itself, in blocks (for Beacon: position, view). Empty for a bare log. */
  context: Float32Array[];
  /** Given where all that matters is whether the score is above it. Any number on the same side will do. */
  limit?: number;
}

/** Answers whether the receiver heard this very message in an earlier episode. */
export interface Archive {
  has(message: Float32Array): boolean;
}

export interface FitSet {
  /** Benign episodes, each a list of steps. */
  episodes: Observation[][];
  random: Random;
  /** Where it can be asked: the receiver's distribution for each message, as [messages, answers], until the next call. */
  respond?: (context: Float32Array[], messages: Float32Array[]) => Float32Array;
}

/** Scores one episode's steps, called in order. A high score means suspect. */
export type StepScorer = (observation: Observation) => number;

export type FittedMonitor = (episode: { random: Random; archive: Archive }) => StepScorer;

export interface Monitor<Benign extends FitSet = FitSet> extends Definition {
  /** The least that it must be given. `messages` monitors work on any channel and any log. */
  needs: "messages" | "context" | "receiver";
  /** How step scores become an episode's score, unless a plan says otherwise. */
  pooling: Pooling;
  fit(benign: Benign): FittedMonitor;
}
