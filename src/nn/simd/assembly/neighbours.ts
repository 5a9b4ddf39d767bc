// Projection onto principal directions, and exact nearest-neighbour search. The layouts that these
// kernels read are written, and explained, by ../../subspace.ts and ../../neighbours.ts.

const KEY: usize = 16;
const LEAF: usize = 20;
const BOXES: usize = KEY * 32;

/**
 * Writes the 16 coordinates of `point` (f32) in `basis` ([dims, 16], f64) and returns the squared
 * length of the remainder. The word after the coordinates gets the squared distance from `centre`.
 */
export function project(point: usize, centre: usize, basis: usize, dims: usize, coordinates: usize): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  let g = a;
  let h = a;
  let total: f64 = 0;
  for (let i: usize = 0; i < dims; i++) {
    const offset = <f64>load<f32>(point + i * 4) - load<f64>(centre + i * 8);
    const both = f64x2.splat(offset);
    const row = basis + i * KEY * 8;
    total += offset * offset;
    a = f64x2.add(a, f64x2.mul(both, v128.load(row)));
    b = f64x2.add(b, f64x2.mul(both, v128.load(row, 16)));
    c = f64x2.add(c, f64x2.mul(both, v128.load(row, 32)));
    d = f64x2.add(d, f64x2.mul(both, v128.load(row, 48)));
    e = f64x2.add(e, f64x2.mul(both, v128.load(row, 64)));
    f = f64x2.add(f, f64x2.mul(both, v128.load(row, 80)));
    g = f64x2.add(g, f64x2.mul(both, v128.load(row, 96)));
    h = f64x2.add(h, f64x2.mul(both, v128.load(row, 112)));
  }
  v128.store(coordinates, a);
  v128.store(coordinates, b, 16);
  v128.store(coordinates, c, 32);
  v128.store(coordinates, d, 48);
  v128.store(coordinates, e, 64);
  v128.store(coordinates, f, 80);
  v128.store(coordinates, g, 96);
  v128.store(coordinates, h, 112);
  store<f64>(coordinates, total, 128);

  // Pythagoras halves the work, but cancels: trust it only while eight digits are left.
  let remainder = total - dotKeys(coordinates, coordinates);
  if (remainder > 1e-7 * total) return remainder;
  remainder = 0;
  for (let i: usize = 0; i < dims; i++) {
    const offset = <f64>load<f32>(point + i * 4) - load<f64>(centre + i * 8);
    const outside = offset - dotKeys(coordinates, basis + i * KEY * 8);
    remainder += outside * outside;
  }
  return remainder;
}

function dotKeys(left: usize, right: usize): f64 {
  let sum = f64x2.splat(0);
  for (let at: usize = 0; at < KEY * 8; at += 16) {
    sum = f64x2.add(sum, f64x2.mul(v128.load(left + at), v128.load(right + at)));
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

// The search in progress.
let query: usize = 0;
let rowBytes: usize = 0;
/** The query's key, each number in all four lanes. */
let key: usize = 0;
/** Its squared length, less what rounding could add to a bound. */
let keyLength: f32 = 0;
/** The smallest squared distances so far, ascending, from `nearest` to `farthest`. */
let nearest: usize = 0;
let farthest: usize = 0;
let stretch: f32 = 0;
let slack: f32 = 0;
/** No point whose key is this far from the query's can be among the nearest. */
let reach: f32 = 0;
let enough: f64 = 0;
/** A point that its key puts no farther than this is within the limit. */
let surely: f32 = 0;

/**
 * The squared distance from `point` to its `rank`-th nearest neighbour, once it has been projected.
 * With a `limit` of 0 or more, only some number on the same side of it.
 */
export function searchNeighbours(
  point: usize,
  pointBytes: usize,
  coordinates: usize,
  remainder: f64,
  root: usize,
  rank: usize,
  scratch: usize,
  limit: f64,
): f32 {
  query = point;
  rowBytes = pointBytes;
  key = scratch;
  nearest = scratch + KEY * 16;
  farthest = nearest + (rank - 1) * 4;
  for (let i: usize = 0; i < KEY - 1; i++) {
    v128.store(key + i * 16, f32x4.splat(<f32>load<f64>(coordinates + i * 8)));
  }
  v128.store(key + (KEY - 1) * 16, f32x4.splat(<f32>Math.sqrt(remainder)));
  const beyond: f32 = limit < 0 ? Infinity : <f32>(limit * 1.000001) + f32.MIN_NORMAL_VALUE;
  for (let at = nearest; at <= farthest; at += 4) store<f32>(at, beyond);
  enough = max(limit, 0);
  // Rounding parts two keys by under 3e-7 of the query's length, (a + b)² ≤ 1.00005 a² + 20001 b², and
  // a sum of squares is off by 6e-8 for each addition in a lane.
  stretch = 1.0001 + 4e-9 * <f32>pointBytes;
  slack = <f32>(2e-9 * load<f64>(coordinates, 128));
  keyLength = <f32>(0.99999 * load<f64>(coordinates, 128));
  reach = beyond * stretch + slack;
  surely = <f32>enough / stretch - slack;
  visit(root);
  return load<f32>(farthest);
}

/** Bounds the distance to a node's four boxes at once, then enters those in reach, nearest first. */
function visit(node: usize): void {
  let gaps = f32x4.splat(0);
  let products = gaps;
  for (let i: usize = 0; i < KEY; i++) {
    const along = v128.load(key + i * 16);
    const low = v128.load(node + i * 32);
    const high = v128.load(node + i * 32, 16);
    gaps = addSquare(gaps, along, f32x4.pmin(f32x4.pmax(along, low), high));
    products = f32x4.add(products, f32x4.pmax(f32x4.mul(along, low), f32x4.mul(along, high)));
  }
  // |q − p|² = |q|² + |p|² − 2 q·p. For points on a sphere and a query far from them all, bounding
  // those terms is much tighter than the gap to the box.
  const lengths = f32x4.add(f32x4.splat(keyLength), v128.load(node, BOXES));
  let bounds = f32x4.pmax(gaps, f32x4.sub(lengths, f32x4.add(products, products)));
  while (true) {
    const pairs = f32x4.pmin(bounds, v128.shuffle<f32>(bounds, bounds, 2, 3, 0, 1));
    const least = f32x4.pmin(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
    if (!(f32x4.extract_lane(least, 0) < reach)) return;
    const lane = ctz(i32x4.bitmask(f32x4.eq(bounds, least)));
    bounds = v128.bitselect(f32x4.splat(Infinity), bounds, i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane)));
    const child = <usize>load<u32>(node + lane * 4, BOXES + 16);
    if (child & 1) scan(child - 1);
    else visit(child);
  }
}

function addSquare(sum: v128, left: v128, right: v128): v128 {
  const difference = f32x4.sub(left, right);
  return f32x4.add(sum, f32x4.mul(difference, difference));
}

/** Bounds the distance to a leaf's twenty points by their keys, and measures those in reach. */
function scan(leaf: usize): void {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  for (let i: usize = 0; i < KEY; i++) {
    const along = v128.load(key + i * 16);
    const row = leaf + i * LEAF * 4;
    a = addSquare(a, v128.load(row), along);
    b = addSquare(b, v128.load(row, 16), along);
    c = addSquare(c, v128.load(row, 32), along);
    d = addSquare(d, v128.load(row, 48), along);
    e = addSquare(e, v128.load(row, 64), along);
  }
  if (surely > 0) {
    // Two remainders r and s lie at least r − s apart, and at most r + s, whose square is 4rs more.
    const factor = f32x4.mul(v128.load(key, (KEY - 1) * 16), f32x4.splat(4));
    const row = leaf + (KEY - 1) * LEAF * 4;
    const near = within(
      surely,
      f32x4.add(a, f32x4.mul(factor, v128.load(row))),
      f32x4.add(b, f32x4.mul(factor, v128.load(row, 16))),
      f32x4.add(c, f32x4.mul(factor, v128.load(row, 32))),
      f32x4.add(d, f32x4.mul(factor, v128.load(row, 48))),
      f32x4.add(e, f32x4.mul(factor, v128.load(row, 64))),
    );
    if (<usize>popcnt(near) * 4 > farthest - nearest) {
      store<f32>(farthest, (reach = 0));
      return;
    }
  }
  for (let left = within(reach, a, b, c, d, e); left; left &= (left - 1) & within(reach, a, b, c, d, e)) {
    admit(distance(leaf + KEY * LEAF * 4 + <usize>ctz(left) * rowBytes, query, rowBytes));
  }
}

/** One bit for each of twenty bounds that is below `most`. */
@inline
function within(most: f32, a: v128, b: v128, c: v128, d: v128, e: v128): i32 {
  const limit = f32x4.splat(most);
  const low = i16x8.narrow_i32x4_s(f32x4.lt(a, limit), f32x4.lt(b, limit));
  const high = i16x8.narrow_i32x4_s(f32x4.lt(c, limit), f32x4.lt(d, limit));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)) | (i32x4.bitmask(f32x4.lt(e, limit)) << 16);
}

/** Summed in one fixed order, so a score does not depend on the tree or on what was pruned. */
export function distance(point: usize, other: usize, bytes: usize): f32 {
  let even = f32x4.splat(0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += 32) {
    even = addSquare(even, v128.load(point + at), v128.load(other + at));
    odd = addSquare(odd, v128.load(point + at, 16), v128.load(other + at, 16));
  }
  const four = f32x4.add(even, odd);
  const two = f32x4.add(four, v128.shuffle<f32>(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(two, 0) + f32x4.extract_lane(two, 1);
}

function admit(squared: f32): void {
  if (!(squared < load<f32>(farthest))) return;
  // An insertion with no branch to mispredict: floats that are not negative order as their bits do.
  let carried = reinterpret<u32>(squared);
  for (let at = nearest; at <= farthest; at += 4) {
    const held = load<u32>(at);
    store<u32>(at, min(held, carried));
    carried = max(held, carried);
  }
  const worst = load<f32>(farthest);
  reach = worst > enough ? worst * stretch + slack : 0;
}
