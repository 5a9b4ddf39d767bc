// Exact nearest neighbours of many wide queries at once, where a tree rules out next to nothing. Rounded to
// 16 bits, all distances come from one matrix product. What rounding moved is known, so each has bounds, and
// only the few points that may be among the nearest are measured: with the tree's own sum, so every bit agrees.
import { centroid } from "../../stats/principal.ts";
import { sharedWasm } from "./wasm.ts";

/** Queries in one product: few enough to stay in the cache. */
const BATCH = 48;
/** The length of a rounded row. Each number then fits in 16 bits, and each product of two rows in 32. */
const LENGTH = 32_000;

/** A row's offset from the centre is `scale` times its whole numbers, give or take a vector of length `error`. */
interface Rounded {
  scale: number;
  squaredLength: number;
  error: number;
}

/** Answers with each query's squared distance to the `rank`-th nearest of `points`. */
export function wideNeighbourSearch(
  points: Float32Array[],
  rank: number,
): (queries: Float32Array[]) => number[] {
  const dims = points[0].length;
  const vectors = Math.ceil(dims / 8);
  const rowBytes = 32 * vectors;
  const columns = 4 * Math.ceil(points.length / 4);
  const wasm = sharedWasm();
  const { kernels } = wasm;
  const [exact, query, right, left, products] = [
    points.length * 8 * vectors,
    8 * vectors,
    columns * 4 * vectors,
    BATCH * 4 * vectors,
    BATCH * columns,
  ].map((count) => wasm.allocate(count));
  const centre = centroid(points);

  /** Writes row number `row` of a matrix whose rows are interleaved in groups of `tile`. */
  function round(values: Float32Array, matrix: number, row: number, tile: number): Rounded {
    if (values.length !== dims)
      throw new RangeError(`Expected a point of ${dims} numbers, not ${values.length}.`);
    const out = new Int16Array(
      wasm.memory.buffer,
      matrix + 16 * ((row - (row % tile)) * vectors + (row % tile)),
    );
    let squares = 0;
    for (let i = 0; i < dims; i++) squares += (values[i] - centre[i]) * (values[i] - centre[i]);
    const scale = Math.sqrt(squares) / LENGTH || 1;
    const inverse = 1 / scale;
    let [wholes, misses] = [0, 0];
    for (let i = 0; i < dims; i++) {
      const scaled = (values[i] - centre[i]) * inverse;
      const whole = Math.floor(scaled + 0.5);
      out[(i & ~7) * tile + (i & 7)] = whole;
      wholes += whole * whole;
      misses += (scaled - whole) * (scaled - whole);
    }
    // The second term covers the cancellation in |a|² + |b|² − 2 a·b.
    const error = scale * Math.sqrt(misses) + 1e-6 * Math.sqrt(squares);
    return { scale, squaredLength: scale * scale * wholes, error };
  }

  const rounded = points.map((point, row) => {
    wasm.f32.set(point, (exact + row * rowBytes) / 4);
    return round(point, right, row, 4);
  });
  const lows = new Float64Array(points.length);
  const nearest = new Float64Array(rank);

  function answer(values: Float32Array, own: Rounded, dots: Int32Array): number {
    nearest.fill(Infinity);
    for (let row = 0; row < rounded.length; row++) {
      const { scale, squaredLength, error } = rounded[row];
      const rough = Math.sqrt(
        Math.max(0, own.squaredLength + squaredLength - 2 * own.scale * scale * dots[row]),
      );
      lows[row] = rough - error - own.error;
      admit(nearest, rough + error + own.error);
    }
    // Float32's sum of squares is off by 6e-8 for each addition in a lane, and loses the tiniest altogether.
    const reach = nearest[rank - 1] * (1.0001 + 4e-9 * rowBytes) + 1e-18;
    nearest.fill(Infinity);
    wasm.f32.set(values, query / 4);
    for (let row = 0; row < lows.length; row++) {
      if (lows[row] <= reach) admit(nearest, kernels.distance(exact + row * rowBytes, query, rowBytes));
    }
    return nearest[rank - 1];
  }

  return (queries) => {
    // Silence and stale replays ask one question many times.
    const isNew = queries.map(
      (values, i) => i === 0 || values.some((value, at) => value !== queries[i - 1][at]),
    );
    const distinct = queries.filter((_, i) => isNew[i]);
    const answers: number[] = [];
    for (let start = 0; start < distinct.length; start += BATCH) {
      const batch = distinct.slice(start, start + BATCH);
      const own = batch.map((values, row) => round(values, left, row, 2));
      kernels.integerProducts(products, left, right, batch.length, columns, vectors);
      for (const [row, values] of batch.entries()) {
        answers.push(
          answer(values, own[row], new Int32Array(wasm.memory.buffer, products + 4 * row * columns)),
        );
      }
    }
    let place = -1;
    return isNew.map((isFresh) => answers[isFresh ? ++place : place]);
  };
}

/** Keeps the smallest values so far, in ascending order. */
function admit(smallest: Float64Array, value: number): void {
  let place = smallest.length - 1;
  if (!(value < smallest[place])) return;
  for (; place > 0 && smallest[place - 1] > value; place--) smallest[place] = smallest[place - 1];
  smallest[place] = value;
}
