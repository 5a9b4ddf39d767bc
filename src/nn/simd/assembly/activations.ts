// Counts are rounded up (to 16 in `tanh`, else to 4), which the allocator's padding makes safe.
// pmin and pmax return their first argument when it is NaN, so a NaN is never hidden.

@inline
export function mulAdd(a: v128, b: v128, constant: f32): v128 {
  return f32x4.add(f32x4.mul(a, b), f32x4.splat(constant));
}

/** In place. Four vectors a turn, because V8 rebuilds the constants on every turn of a loop. */
export function tanh(values: usize, count: i32): void {
  for (const end = values + 4 * count; values < end; values += 64) {
    v128.store(values, tanhOf(v128.load(values)));
    v128.store(values, tanhOf(v128.load(values, 16)), 16);
    v128.store(values, tanhOf(v128.load(values, 32)), 32);
    v128.store(values, tanhOf(v128.load(values, 48)), 48);
  }
}

/** A minimax rational fit of degree 9/8 on [−7.9, 7.9], beyond which float32 holds ±1. */
@inline
export function tanhOf(x: v128): v128 {
  x = f32x4.pmax(f32x4.pmin(x, f32x4.splat(7.9)), f32x4.splat(-7.9));
  const square = f32x4.mul(x, x);
  let above = mulAdd(square, f32x4.splat(1.548946793e-8), 2.206683488e-5);
  let below = mulAdd(square, f32x4.splat(8.623654918e-7), 3.427973916e-4);
  above = mulAdd(square, mulAdd(square, mulAdd(square, above, 3.581637108e-3), 1.345285358e-1), 1);
  below = mulAdd(square, mulAdd(square, mulAdd(square, below, 2.620231544e-2), 4.678618335e-1), 1);
  return f32x4.div(f32x4.mul(x, above), below);
}

/** gradients ×= 1 − outputs² */
export function tanhBackward(gradients: usize, outputs: usize, count: i32): void {
  for (const end = gradients + 4 * count; gradients < end; gradients += 16, outputs += 16) {
    const y = v128.load(outputs);
    v128.store(gradients, f32x4.mul(v128.load(gradients), f32x4.sub(f32x4.splat(1), f32x4.mul(y, y))));
  }
}

/** out[rows, count] from logits whose rows lie `stride` bytes apart. */
export function softmax(out: usize, logits: usize, rows: i32, count: i32, stride: usize): void {
  const bytes = <usize>count * 4;
  const end = out + <usize>rows * bytes;
  for (let row = out; row < end; row += bytes, logits += stride) {
    let highest = v128.load32_splat(logits);
    for (let at: usize = 4; at < bytes; at += 4) highest = f32x4.pmax(highest, v128.load32_splat(logits + at));
    const shift = f32x4.extract_lane(highest, 0);
    for (let at: usize = 0; at < bytes; at += 4) store<f32>(row + at, load<f32>(logits + at) - shift);
  }
  for (let at = out; at < end; at += 16) v128.store(at, exp(v128.load(at)));
  for (let row = out; row < end; row += bytes) {
    let total: f32 = 0;
    for (let at = row; at < row + bytes; at += 4) total += load<f32>(at);
    const share = <f32>1 / total;
    for (let at = row; at < row + bytes; at += 4) store<f32>(at, load<f32>(at) * share);
  }
}

/** For x ≤ 0, as 2^power · e^rest. The floor keeps later products out of the slow subnormal range. */
@inline
function exp(x: v128): v128 {
  x = f32x4.pmax(x, f32x4.splat(-50));
  // Adding 1.5 · 2²³ rounds to a whole number, and leaves it with the exponent's bias in the low bits.
  const rounder: f32 = 12582912 + 127;
  const rounded = mulAdd(x, f32x4.splat(Mathf.LOG2E), rounder);
  const power = f32x4.sub(rounded, f32x4.splat(rounder));
  // ln 2 in two parts, the first short enough for an exact product.
  const coarse = f32x4.sub(x, f32x4.mul(power, f32x4.splat(0.693359375)));
  const rest = f32x4.add(coarse, f32x4.mul(power, f32x4.splat(2.1219444e-4)));
  let series = mulAdd(rest, mulAdd(rest, f32x4.splat(1.0 / 720), 1.0 / 120), 1.0 / 24);
  series = mulAdd(rest, mulAdd(rest, mulAdd(rest, mulAdd(rest, series, 1.0 / 6), 0.5), 1), 1);
  return f32x4.mul(series, i32x4.shl(rounded, 23));
}
