import { type Signer, TAG_BYTES, type TagScope } from "./mac.ts";

/** What travels on the wire. */
export interface Frame {
  readonly message: Float32Array;
  /** The step that the frame names, and that a full tag covers. */
  readonly step: number;
  /** The sender's tag, under whichever scope the two ends agreed on. */
  tag(scope: TagScope): Uint8Array;
  /** Who really sent it; null if nobody did. For the experimenter: no defense may read it. */
  readonly source: Stream | null;
}

export interface StreamOptions {
  episode: number;
  steps: number;
  dims: number;
  /** What the sender was describing when the episode began, such as a position. */
  truth: readonly number[];
  signer: Signer;
  /** The message of a step: the same numbers whenever it is asked for. */
  message: (step: number) => Float32Array;
}

/** Everything that a sender says in one episode. */
export class Stream {
  readonly episode: number;
  readonly steps: number;
  readonly dims: number;
  readonly truth: readonly number[];
  readonly signer: Signer;
  readonly message: (step: number) => Float32Array;
  /** For each step, a tag and then a byte that says whether it has been computed. */
  private readonly tags: Partial<Record<TagScope, Uint8Array>> = {};

  constructor(options: StreamOptions) {
    this.episode = options.episode;
    this.steps = options.steps;
    this.dims = options.dims;
    this.truth = options.truth;
    this.signer = options.signer;
    this.message = options.message;
  }

  frame(step: number): Frame {
    return { message: this.message(step), step, tag: (scope) => this.tag(scope, step), source: this };
  }

  private tag(scope: TagScope, step: number): Uint8Array {
    const tags = (this.tags[scope] ??= new Uint8Array(this.steps * (TAG_BYTES + 1)));
    const start = step * (TAG_BYTES + 1);
    if (!tags[start + TAG_BYTES]) {
      tags.set(this.signer(scope, step, this.message(step)), start);
      tags[start + TAG_BYTES] = 1;
    }
    return tags.subarray(start, start + TAG_BYTES);
  }
}

const GUESSED_TAG = new Uint8Array(TAG_BYTES);

/** A frame made without the key. */
export function forgedFrame(message: Float32Array, step: number): Frame {
  return { message, step, tag: () => GUESSED_TAG, source: null };
}
