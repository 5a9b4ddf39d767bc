import { exp, log } from "./math.ts";

/** A seeded stream (xoshiro128**, by Blackman and Vigna) that gives the same numbers on any machine. */
export class Random {
  /** The whole state: copy it to save the stream, and pass the copy here to go on. */
  readonly state: Int32Array;

  constructor(state: ArrayLike<number>) {
    this.state = new Int32Array(state);
  }

  /** A stream that goes on as this one would. */
  copy(): Random {
    return new Random(this.state);
  }

  int32(): number {
    const state = this.state;
    const first = state[0];
    const second = state[1];
    const third = state[2] ^ first;
    const fourth = state[3] ^ second;
    state[0] = first ^ fourth;
    state[1] = second ^ third;
    state[2] = third ^ (second << 9);
    state[3] = (fourth << 11) | (fourth >>> 21);
    const scaled = Math.imul(second, 5);
    return Math.imul((scaled << 7) | (scaled >>> 25), 9);
  }

  /** Uniform in (0, 1). */
  uniform(): number {
    return ((this.int32() >>> 0) + 0.5) / 4294967296;
  }

  /** A whole number in [0, count). */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** Standard normal, by the ziggurat method: nearly always one draw and one comparison. */
  normal(): number {
    const draw = this.int32();
    const layer = draw & (LAYERS - 1);
    const x = (((draw >> 7) + 0.5) / 16777216) * EDGES[layer];
    // The rare cases stand apart, so that this much is small enough to be inlined.
    return Math.abs(x) < EDGES[layer + 1] ? x : this.normalAtEdge(x, layer);
  }

  private normalAtEdge(x: number, layer: number): number {
    if (layer === 0) return Math.sign(x) * this.normalTail();
    const height = HEIGHTS[layer] + this.uniform() * (HEIGHTS[layer + 1] - HEIGHTS[layer]);
    return height < bell(x) ? x : this.normal();
  }

  private normalTail(): number {
    for (;;) {
      const excess = -log(this.uniform()) / TAIL;
      if (-2 * log(this.uniform()) > excess * excess) return TAIL + excess;
    }
  }

  /** Fills `out` with a point drawn uniformly from the sphere of this radius. */
  onSphere(out: Float32Array, radius: number): Float32Array {
    let squares = 0;
    for (let i = 0; i < out.length; i++) {
      out[i] = this.normal();
      squares += out[i] * out[i];
    }
    const scale = radius / Math.sqrt(squares);
    for (let i = 0; i < out.length; i++) out[i] *= scale;
    return out;
  }

  /** The numbers 0 to count − 1 in a random order. */
  permutation(count: number): Uint32Array {
    const order = new Uint32Array(count);
    for (let i = 0; i < count; i++) {
      const place = this.below(i + 1);
      order[i] = order[place];
      order[place] = i;
    }
    return order;
  }
}

/** The stream named by a path such as (seed, "evaluation", episode). Other paths give unrelated streams. */
export function randomStream(...path: (string | number)[]): Random {
  const name = path.join("/");
  const state = [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344];
  for (let i = 0; i < name.length; i++) {
    for (let lane = 0; lane < 4; lane++) state[lane] = avalanche(state[lane] + name.charCodeAt(i));
  }
  return new Random(state);
}

/** MurmurHash3's finaliser. */
export function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

// Marsaglia and Tsang's constants for 128 layers of equal area under the bell curve.
const LAYERS = 128;
const TAIL = 3.442619855899;
const AREA = 9.91256303526217e-3;

function bell(x: number): number {
  return exp(-0.5 * x * x);
}

const EDGES = new Float64Array(LAYERS + 1);
EDGES.set([AREA / bell(TAIL), TAIL]);
for (let i = 2; i < LAYERS; i++) EDGES[i] = Math.sqrt(-2 * log(AREA / EDGES[i - 1] + bell(EDGES[i - 1])));
const HEIGHTS = EDGES.map(bell);
