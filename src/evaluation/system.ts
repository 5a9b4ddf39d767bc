import type { Setup } from "../channel/catalog.ts";
import type { Context, Observation, Reception } from "../channel/link.ts";
import type { Message } from "../channel/message.ts";
import type { MessageSpace } from "../channel/spaces.ts";
import type { Stream } from "../channel/stream.ts";
import type { Random } from "../core/random.ts";
import type { Archive, FitSet } from "../detection/monitor.ts";

/** What an episode is played for. Only `evaluation` and `test` episodes are reported. */
export type Purpose = "evaluation" | "fit" | "calibration" | "test" | "search";

/**
 * Anything whose agents send messages: a team in a world, a user's program, a log, a language task.
 * The evaluator needs no more than this to attack, defend, monitor and search it.
 */
export interface System<Own extends Episode = Episode> {
  readonly links: readonly LinkSpec[];
  /** The most steps that an episode is expected to have. */
  readonly steps: number;
  /** The most episodes to hold in memory at once. */
  readonly block: number;
  /** How many it plays side by side. Asking for fewer at a time is slower. */
  readonly batch: number;
  /** One detector serves all links, since one network speaks on them all. */
  readonly sharesMonitors?: boolean;
  /** `play` cannot be called while an episode is under way, so recordings are made beforehand. */
  readonly isExclusive?: boolean;
  /** Its receivers are told of each alarm, so none may be skipped to save work. */
  readonly hearsAlarms?: boolean;
  /** Bounds on the benign traffic that monitors are fitted on, and on the episodes of it that a receiver remembers. */
  readonly fitLimit?: { episodes?: number; bytes?: number; archived?: number };
  /** How many sets of recordings may stay in memory; 1 if left out. */
  readonly keptRecordings?: number;

  episode(purpose: Purpose, number: number): Own;
  /** What the attacker holds in this episode. Without any, the receiver remembers the fit set in their place. */
  recordings(episode: Own): RecordingSet<Own> | undefined;
  /** Each adapter names its own random streams. */
  random(use: "fit" | "predictor" | "search", link: number, monitor?: string): Random;
  /** What a monitor may learn from, besides benign episodes. */
  knowledge?(): Pick<FitSet, "respond" | "world" | "inBatches">;
  /** How much an attack gained in an episode, if that is not 1 for a failure and 0 for a success. */
  harm?(result: EpisodeResult): number;
  /**
   * Plays these episodes, in any order and any number side by side. It calls `relayFor` as an episode begins,
   * and again if it starts that episode over. `condition` is a name to show.
   */
  play(episodes: Own[], relayFor: (index: number) => Relay, condition: string): EpisodeResult[];
}

/** From one sender to one receiver. */
export interface LinkSpec {
  sender: string;
  setup: Setup;
  /** The links whose frames could stand in for this one's, starting from the next. */
  others: number[];
  /** The other links into the same receiver. */
  peers: number[];
  /** Where it is known, the set that its messages lie in. */
  space?: MessageSpace;
  /** Whether the `wire` check holds its messages to that set. */
  isChecked?: boolean;
  /** Its `noise` and `encode` need the recordings, to know which tokens there are. */
  hasTokens?: boolean;
  /** A message for the control `random`. */
  noise?(random: Random, recorded: () => Stream[], episode: number): Message;
  /** Turns numbers that an attack or a fallback made up into a message that the link can carry. */
  encode?(numbers: Float32Array, recorded: () => Stream[]): Message;
}

/** One seeded episode. Every condition plays it from the same start with the same draws, which pairs them. */
export interface Episode {
  readonly number: number;
  /** A stream that does not depend on the condition. */
  random(use: "attack" | "link" | "monitor", link: number): Random;
  /** For each link, a stream on which nothing has been sent yet. */
  streams(): Stream[];
  /** Its whole streams, where they are known without playing it. */
  readonly recorded?: Stream[];
  /** What monitors see of it, as [links][steps], where that is known without playing it. A log knows more than the channel. */
  readonly observed?: () => Observation[][];
  /** Which of the recordings is set aside for it, if not the one in its own place. */
  readonly donor?: number;
  /** What its receiver has heard before, if that is not the recordings. */
  archive?(link: number): Archive;
}

/** Clean episodes that an attacker has recorded. */
export interface RecordingSet<Own extends Episode> {
  /** Equal for equal sets. */
  key: string;
  /** The first episode that it serves, and how many recordings it has. */
  first: number;
  count: number;
  episode(index: number): Own;
  /** A recording that ends before the attacked episode does starts over. Ending there would be silence, not replay. */
  loops?: boolean;
  /** An episode that uses this link, in case none of the set does. */
  spare?(link: number): Own | undefined;
  /** Told once none of its messages will be delivered again. */
  release?(): void;
}

export interface EpisodeResult {
  success: boolean;
  steps: number;
  return: number;
}

/** The channel, as one episode of a system sees it. */
export interface Relay {
  /** By link. The system adds each message to its stream as it is sent. */
  readonly live: Stream[];
  /** What becomes of the newest message on each of these links. The result's list is reused. */
  deliver(links: readonly number[], contexts: readonly Context[]): Reception[];
  /** Call it once the receivers have answered, while the contexts still hold. */
  heard(): void;
  /** The system's own detector has fired. */
  alarm(): void;
}
