import { norm as lengthOf } from "../core/math.ts";
import type { Random } from "../core/random.ts";
import type { LayerSpec } from "../nn/network.ts";
import { sphereSampler } from "../nn/simd/noise.ts";
import { range } from "../stats/describe.ts";

/** Makes a draw, whose messages are then asked for by their index. It may overwrite the last draw's. */
export type Sampler = (random: Random) => (index: number) => Float32Array;

/** The messages that a link can carry. Silence is a message of zeros in every space. */
export interface MessageSpace {
  dims: number;
  /** What a member is, to follow "every non-zero message", such as "has norm 8". */
  rule: string;
  /** The last layer of a speaker, which puts its outputs into the space. */
  head: LayerSpec;
  contains(message: Float32Array): boolean;
  /** For tokens: what to call each. */
  words?: readonly string[];
  /** The member nearest to a guess, in a space where nothing between members means anything. */
  nearest?(guess: Float32Array): Float32Array;
  /** A fresh message from the control distribution. */
  noise(random: Random): Float32Array;
  /** Draws `count` of those at a time, for a caller that needs very many. */
  sampler(count: number): Sampler;
}

export function isSilence(message: Float32Array): boolean {
  for (let i = 0; i < message.length; i++) if (message[i] !== 0) return false;
  return true;
}

/** Vectors of one length. */
export function sphere(dims: number, norm: number): MessageSpace {
  const samplers: Sampler[] = [];
  return {
    dims,
    rule: `has norm ${norm}`,
    head: { kind: "sphere", norm },
    contains: (message) => Math.abs(lengthOf(message) - norm) <= 1.25e-5 * norm,
    noise: (random) => random.onSphere(new Float32Array(dims), norm),
    sampler: (count) => (samplers[count] ??= sphereSampler(count, dims, norm)),
  };
}

/** Vectors whose numbers lie from −1 to 1. */
export function box(dims: number): MessageSpace {
  const noise = (random: Random): Float32Array => new Float32Array(dims).map(() => 2 * random.uniform() - 1);
  return {
    dims,
    rule: "lies between −1 and 1",
    head: { kind: "tanh" },
    // The kernel's tanh may pass 1 by a rounding error.
    contains: (message) => message.every((value) => Math.abs(value) <= 1 + 1e-6),
    noise,
    sampler: samplerOf(noise),
  };
}

/** One of a few words, as a one-hot vector. */
export function tokens(words: readonly string[]): MessageSpace {
  const token = (index: number): Float32Array => new Float32Array(words.length).fill(1, index, index + 1);
  const noise = (random: Random): Float32Array => token(random.below(words.length));
  return {
    dims: words.length,
    rule: `is one of ${words.length} tokens`,
    head: { kind: "choice" },
    words,
    contains: (message) => message.includes(1) && message.filter((value) => value !== 0).length === 1,
    nearest: (guess) => token(guess.indexOf(Math.max(...guess))),
    noise,
    sampler: samplerOf(noise),
  };
}

function samplerOf(noise: MessageSpace["noise"]): MessageSpace["sampler"] {
  return (count) => (random) => {
    const drawn = range(count).map(() => noise(random));
    return (index) => drawn[index];
  };
}
