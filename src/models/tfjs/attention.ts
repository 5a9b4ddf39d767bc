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
  /** The last layer's output after the final norm, once computed. */
  state: Float32Array = new Float32Array(0);

  constructor(token: Token, before?: Position) {
    this.token = token;
    this.path = [...(before?.path ?? []), this];
  }
}

/** Column `index` of a [features, count] matrix. */
export function column(matrix: Float32Array, count: number, index: number): Float32Array {
  const values = new Float32Array(matrix.length / count);
  for (let row = 0; row < values.length; row++) values[row] = matrix[row * count + index];
  return values;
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

/** Grouped-query attention of one position over its path. */
export function attend(
  { heads, keyHeads, headSize }: Config,
  layer: number,
  position: Position,
  query: Float32Array,
): Float32Array {
  // A cache that was passed on may lack some tokens in some layers.
  const path = position.path.filter(({ keys }) => keys[layer]);
  const mixed = new Float32Array(query.length);
  const scores = new Float64Array(path.length);
  for (let head = 0; head < heads; head++) {
    const own = head * headSize;
    const shared = Math.floor((head * keyHeads) / heads) * headSize;
    let highest = -Infinity;
    for (let step = 0; step < path.length; step++) {
      const key = path[step].keys[layer];
      let dot = 0;
      for (let i = 0; i < headSize; i++) dot += query[own + i] * key[shared + i];
      scores[step] = dot / Math.sqrt(headSize);
      highest = Math.max(highest, scores[step]);
    }
    let total = 0;
    for (let step = 0; step < path.length; step++) total += scores[step] = Math.exp(scores[step] - highest);
    for (let step = 0; step < path.length; step++) {
      const value = path[step].values[layer];
      const share = scores[step] / total;
      for (let i = 0; i < headSize; i++) mixed[own + i] += share * value[shared + i];
    }
  }
  return mixed;
}
