// Exact nearest neighbours. A point's key is its 15 leading principal coordinates and the length of
// its remainder. Two keys are never farther apart than their points, so a tree over the keys rules out
// nearly all points near a manifold, and only the rest are measured in full.
import { range, sum } from "../../stats/describe.ts";
import { principalComponents } from "../../stats/principal.ts";
import { COORDINATES as KEY, Subspace } from "./subspace.ts";

const LEAF = 20;
const CHILDREN = 4;
/** Any orthonormal directions give exact answers, so rough ones from a few points will do. */
const POINTS_FOR_DIRECTIONS = 500;

interface Entry {
  point: Float32Array;
  key: Float32Array;
  /** The key's, squared. */
  length: number;
}

/** With a `limit`, the answer need only lie on the same side of it as the true one. */
export type QueryScorer = (query: Float32Array, options?: { limit?: number }) => number;

/** Answers with the squared distance from a query to the `rank`-th nearest of `points`. */
export function neighbourSearch(points: Float32Array[], rank: number): QueryScorer {
  const stride = Math.ceil(points.length / POINTS_FOR_DIRECTIONS);
  const few = points.filter((_, index) => index % stride === 0);
  const space = new Subspace(principalComponents(few, KEY - 1));
  const { wasm, point, paddedDims, coordinates } = space;
  const projected = new Float64Array(wasm.memory.buffer, coordinates, KEY);
  const entries = points.map((point) => {
    projected[KEY - 1] = Math.sqrt(space.project(point));
    return { point, key: new Float32Array(projected), length: sum(projected.map((x) => x * x)) };
  });
  const root = writeNode(space, entries);
  const scratch = wasm.allocate(4 * KEY + rank);
  const { kernels } = wasm;
  let answer = 0;
  let lastLimit: number | undefined;
  return (query, { limit = -1 } = {}) => {
    // Silence and stale replays ask one question many times, and silence is as far from every point of
    // a sphere as from any other, so nothing can be ruled out for it.
    if (limit === lastLimit && space.holds(query)) return answer;
    lastLimit = limit;
    answer = kernels.searchNeighbours(
      point,
      4 * paddedDims,
      coordinates,
      space.project(query),
      root,
      rank,
      scratch,
      limit,
    );
    return answer;
  };
}

/**
 * A node is its children's boxes, as [key, low or high, child], then the least squared length of each
 * one's keys, then their addresses (a leaf's plus 1).
 */
function writeNode(space: Subspace, entries: Entry[]): number {
  const { wasm } = space;
  const boxes = 2 * KEY * CHILDREN;
  const node = wasm.allocate(boxes + 2 * CHILDREN);
  // A missing child keeps a box at infinity, which is never in reach.
  wasm.floats(node, boxes).fill(Infinity);
  for (const [child, part] of halve(entries).flatMap(halve).entries()) {
    const address = part.length > LEAF ? writeNode(space, part) : writeLeaf(space, part) + 1;
    new Uint32Array(wasm.memory.buffer, node)[boxes + CHILDREN + child] = address;
    let corner = 0;
    for (let axis = 0; axis < KEY; axis++) {
      const [low, high] = extent(part, axis);
      const at = node / 4 + 2 * axis * CHILDREN + child;
      wasm.f32[at] = low;
      wasm.f32[at + CHILDREN] = high;
      corner += Math.max(low * low, high * high);
    }
    const shortest = part.reduce((least, { length }) => Math.min(least, length), Infinity);
    // Less what rounding could add to a bound, which grows with the box's farthest corner.
    wasm.f32[node / 4 + boxes + child] = shortest - 1e-5 * corner;
  }
  return node;
}

/** A leaf is its keys, as [key, point], then its points. */
function writeLeaf({ wasm, paddedDims }: Subspace, entries: Entry[]): number {
  const size = LEAF * (KEY + paddedDims);
  const leaf = wasm.allocate(size);
  const floats = wasm.floats(leaf, size).fill(Infinity, 0, LEAF * KEY);
  entries.forEach(({ point, key }, slot) => {
    for (let axis = 0; axis < KEY; axis++) floats[axis * LEAF + slot] = key[axis];
    floats.set(point, LEAF * KEY + slot * paddedDims);
  });
  return leaf;
}

/** Cuts across the axis of most variance, at a whole number of leaves. What fits in a leaf stays whole. */
function halve(entries: Entry[]): Entry[][] {
  if (entries.length <= LEAF) return [entries];
  const spreads = range(KEY).map((axis) => scatterAlong(entries, axis));
  const axis = spreads.reduce((widest, spread, i) => (spread > spreads[widest] ? i : widest), 0);
  const ordered = entries.toSorted((a, b) => a.key[axis] - b.key[axis]);
  const cut = LEAF * Math.ceil(entries.length / (2 * LEAF));
  return [ordered.slice(0, cut), ordered.slice(cut)];
}

/** The sum of squares about the mean. Not `deviation` of a mapped array, with which a fit sometimes took seconds. */
function scatterAlong(entries: Entry[], axis: number): number {
  let total = 0;
  for (const { key } of entries) total += key[axis];
  const centre = total / entries.length;
  let squares = 0;
  for (const { key } of entries) squares += (key[axis] - centre) * (key[axis] - centre);
  return squares;
}

function extent(entries: Entry[], axis: number): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (const { key } of entries) {
    low = Math.min(low, key[axis]);
    high = Math.max(high, key[axis]);
  }
  return [low, high];
}
