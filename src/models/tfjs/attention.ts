import type { Token } from "../model.ts";
import type { Config } from "./config.ts";

/** One token after those before it. Prompts that start alike share positions, and so form a tree. */
export class Position {
  /** From the prompt's first position to this one: what it attends to. */
  readonly path: Position[];
  readonly token: Token;
  readonly next = new Map<Token, Position>();
  /** By layer. */
  readonly keys: Float32Array[] = [];
  readonly values: Float32Array[] = [];
  /** The residual stream, after the layers computed so far. */
  state: Float32Array = new Float32Array(0);

  constructor(token: Token, before?: Position) {
    this.token = token;
    this.path = [...(before?.path ?? []), this];
  }
}

/** The cosines, then the sines, of a position's rotary angles. */
export function rotation({ headSize, theta }: Config, { path }: Position): Float32Array {
  const half = headSize / 2;
  return Float32Array.from({ length: headSize }, (_, i) => {
    const angle = (path.length - 1) * theta ** (-(i % half) / half);
    return i < half ? Math.cos(angle) : Math.sin(angle);
  });
}

/** Turns each head in place, pairing its first half with its second as transformers does. */
export function rotate(vector: Float32Array, turn: Float32Array): Float32Array {
  const half = turn.length / 2;
  for (let head = 0; head < vector.length; head += turn.length) {
    for (let i = 0; i < half; i++) {
      const x = vector[head + i];
      const y = vector[head + half + i];
      vector[head + i] = x * turn[i] - y * turn[half + i];
      vector[head + half + i] = y * turn[i] + x * turn[half + i];
    }
  }
  return vector;
}

/** Where a head's numbers start: in a query, and in the key and value that it shares with its group. */
export function headsOf({ heads, keyHeads, headSize }: Config): { own: number; shared: number }[] {
  return Array.from({ length: heads }, (_, head) => ({
    own: head * headSize,
    shared: Math.floor((head * keyHeads) / heads) * headSize,
  }));
}

/** One head's softmax over the keys, whose numbers for it start at `shared`. */
export function sharesOf(query: Float32Array, keys: Float32Array[], shared: number): Float64Array {
  const last = keys.length - 1;
  const scores = new Float64Array(keys.length + 3);
  // Four keys at a time, since one sum would wait for each of its own additions.
  for (let step = 0; step <= last; step += 4) {
    const first = keys[step];
    const second = keys[Math.min(step + 1, last)];
    const third = keys[Math.min(step + 2, last)];
    const fourth = keys[Math.min(step + 3, last)];
    let [a, b, c, d] = [0, 0, 0, 0];
    for (let i = 0; i < query.length; i++) {
      a += query[i] * first[shared + i];
      b += query[i] * second[shared + i];
      c += query[i] * third[shared + i];
      d += query[i] * fourth[shared + i];
    }
    scores.set([a, b, c, d], step);
  }
  let highest = -Infinity;
  for (let step = 0; step <= last; step++)
    highest = Math.max(highest, (scores[step] /= Math.sqrt(query.length)));
  let total = 0;
  for (let step = 0; step <= last; step++) total += scores[step] = Math.exp(scores[step] - highest);
  for (let step = 0; step <= last; step++) scores[step] /= total;
  return scores;
}

/** Grouped-query attention of one position over its path. */
export function attend(config: Config, layer: number, position: Position, query: Float32Array): Float32Array {
  const { headSize } = config;
  // A cache that was passed on may lack some tokens in some layers.
  const path = position.path.filter(({ keys }) => keys[layer]);
  const keys = path.map((seen) => seen.keys[layer]);
  const mixed = new Float32Array(query.length);
  for (const { own, shared } of headsOf(config)) {
    const shares = sharesOf(query.subarray(own, own + headSize), keys, shared);
    for (let step = 0; step < path.length; step++) {
      const value = path[step].values[layer];
      const share = shares[step];
      for (let i = 0; i < headSize; i++) mixed[own + i] += share * value[shared + i];
    }
  }
  return mixed;
}
