import { mulAdd } from "./activations";

/**
 * Writes `count` standard normal numbers, rounded up to 16, by the Box–Muller transform. Each uniform is a
 * hash of its place and the 64-bit seed, so that four are drawn at once.
 */
export function normals(out: usize, count: i32, seedLow: i32, seedHigh: i32): void {
  const key = i32x4.splat(seedHigh);
  let place = i32x4.add(i32x4(0, 1, 2, 3), i32x4.splat(seedLow));
  // Sixteen a turn, because V8 rebuilds the constants on every turn of a loop.
  for (const end = out + 4 * count; out < end; out += 64, place = i32x4.add(place, i32x4.splat(16))) {
    eightNormals(out, place, key);
    eightNormals(out + 32, i32x4.add(place, i32x4.splat(8)), key);
  }
}

@inline
function eightNormals(out: usize, place: v128, key: v128): void {
  const radius = f32x4.sqrt(f32x4.mul(log(uniform(place, key)), f32x4.splat(-2)));
  // Half of the angle lies within ±π/2, where short series are exact enough.
  const half = mulAdd(uniform(i32x4.add(place, i32x4.splat(4)), key), f32x4.splat(Mathf.PI), -Mathf.PI / 2);
  const square = f32x4.mul(half, half);
  let sin = mulAdd(square, mulAdd(square, f32x4.splat(-1.0 / 39916800), 1.0 / 362880), -1.0 / 5040);
  sin = f32x4.mul(half, mulAdd(square, mulAdd(square, mulAdd(square, sin, 1.0 / 120), -1.0 / 6), 1));
  let cos = mulAdd(square, mulAdd(square, f32x4.splat(-1.0 / 3628800), 1.0 / 40320), -1.0 / 720);
  cos = mulAdd(square, mulAdd(square, mulAdd(square, cos, 1.0 / 24), -0.5), 1);
  v128.store(out, f32x4.mul(radius, f32x4.mul(f32x4.add(cos, sin), f32x4.sub(cos, sin))));
  v128.store(out, f32x4.mul(radius, f32x4.mul(f32x4.add(sin, sin), cos)), 16);
}

/** In (0, 1). */
@inline
function uniform(place: v128, key: v128): v128 {
  const bits = avalanche(v128.xor(avalanche(place), key));
  return mulAdd(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 9)), f32x4.splat(1.0 / 8388608), 0.5 / 8388608);
}

/** MurmurHash3's finaliser. */
@inline
function avalanche(word: v128): v128 {
  word = i32x4.mul(v128.xor(word, i32x4.shr_u(word, 16)), i32x4.splat(0x85ebca6b));
  word = i32x4.mul(v128.xor(word, i32x4.shr_u(word, 13)), i32x4.splat(0xc2b2ae35));
  return v128.xor(word, i32x4.shr_u(word, 16));
}

/** For x > 0, as mantissa · 2^power with the mantissa in [√½, √2). */
@inline
function log(x: v128): v128 {
  const power = i32x4.shr_s(i32x4.sub(x, i32x4.splat(0x3f3504f3)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(power, 23));
  const ratio = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const square = f32x4.mul(ratio, ratio);
  const series = mulAdd(square, mulAdd(square, mulAdd(square, f32x4.splat(2.0 / 7), 2.0 / 5), 2.0 / 3), 2);
  return f32x4.add(f32x4.mul(ratio, series), f32x4.mul(f32x4.convert_i32x4_s(power), f32x4.splat(Mathf.LN2)));
}
