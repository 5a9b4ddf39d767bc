/**
 * out[rows, width] = start + left[rows, depth] · right[depth, width], with `width` a multiple of 4.
 *
 * Strides are in bytes. A `startStride` of 0 repeats one row (a bias), `start` = `out` accumulates,
 * and swapping left's strides transposes it. Every sum runs in the order of `depth`, so a result
 * depends neither on the tiling nor on the other rows.
 */
export function multiply(
  out: usize,
  start: usize,
  startStride: usize,
  left: usize,
  leftRowStride: usize,
  leftDepthStride: usize,
  right: usize,
  rows: i32,
  depth: i32,
  width: i32,
): void {
  const stride = <usize>width * 4;
  const span = <usize>depth * stride;
  const broad = width % 16 === 0 || width === 12;
  while (rows > 0) {
    const height: usize = broad && rows >= 2 ? 2 : rows >= 4 ? 4 : 1;
    for (let column: usize = 0; column < stride; column += broad ? 64 : 32) {
      const to = out + column;
      const from = start + column;
      const top = right + column;
      const wide = column + 32 <= stride;
      if (height === 2) {
        if (width > 12) broadTile(true, true, to, stride, from, startStride, left, leftRowStride, leftDepthStride, top, span);
        else broadTile(true, false, to, stride, from, startStride, left, leftRowStride, leftDepthStride, top, span);
      } else if (broad) {
        if (width > 12) broadTile(false, true, to, stride, from, 0, left, 0, leftDepthStride, top, span);
        else broadTile(false, false, to, stride, from, 0, left, 0, leftDepthStride, top, span);
      } else if (height === 4) {
        if (wide) tile(true, true, to, stride, from, startStride, left, leftRowStride, leftDepthStride, top, span);
        else tile(true, false, to, stride, from, startStride, left, leftRowStride, leftDepthStride, top, span);
      } else if (wide) tile(false, true, to, stride, from, 0, left, 0, leftDepthStride, top, span);
      else tile(false, false, to, stride, from, 0, left, 0, leftDepthStride, top, span);
    }
    rows -= <i32>height;
    out += height * stride;
    start += height * startStride;
    left += height * leftRowStride;
  }
}

/**
 * 2 rows (`tall`) or 1, by 16 columns (`wide`) or 12, held in registers. 2 by 16 is the fastest shape that V8 does
 * not spill. Inlining removes the flags.
 */
@inline
function broadTile(
  tall: bool,
  wide: bool,
  out: usize,
  stride: usize,
  start: usize,
  startStride: usize,
  left: usize,
  rowStride: usize,
  depthStride: usize,
  right: usize,
  span: usize,
): void {
  let a0 = v128.load(start);
  let a1 = v128.load(start, 16);
  let a2 = v128.load(start, 32);
  let a3 = wide ? v128.load(start, 48) : a0;
  let b0 = tall ? v128.load(start + startStride) : a0;
  let b1 = tall ? v128.load(start + startStride, 16) : a0;
  let b2 = tall ? v128.load(start + startStride, 32) : a0;
  let b3 = tall && wide ? v128.load(start + startStride, 48) : a0;
  for (const end = right + span; right < end; right += stride, left += depthStride) {
    const a = v128.load32_splat(left);
    const b = tall ? v128.load32_splat(left + rowStride) : a;
    const w0 = v128.load(right);
    a0 = f32x4.add(a0, f32x4.mul(a, w0));
    if (tall) b0 = f32x4.add(b0, f32x4.mul(b, w0));
    const w1 = v128.load(right, 16);
    a1 = f32x4.add(a1, f32x4.mul(a, w1));
    if (tall) b1 = f32x4.add(b1, f32x4.mul(b, w1));
    const w2 = v128.load(right, 32);
    a2 = f32x4.add(a2, f32x4.mul(a, w2));
    if (tall) b2 = f32x4.add(b2, f32x4.mul(b, w2));
    if (!wide) continue;
    const w3 = v128.load(right, 48);
    a3 = f32x4.add(a3, f32x4.mul(a, w3));
    if (tall) b3 = f32x4.add(b3, f32x4.mul(b, w3));
  }
  v128.store(out, a0);
  v128.store(out, a1, 16);
  v128.store(out, a2, 32);
  if (wide) v128.store(out, a3, 48);
  if (!tall) return;
  v128.store(out + stride, b0);
  v128.store(out + stride, b1, 16);
  v128.store(out + stride, b2, 32);
  if (wide) v128.store(out + stride, b3, 48);
}

/** For other widths: 4 rows (`tall`) or 1, by 8 columns (`wide`) or 4. */
@inline
function tile(
  tall: bool,
  wide: bool,
  out: usize,
  stride: usize,
  start: usize,
  startStride: usize,
  left: usize,
  rowStride: usize,
  depthStride: usize,
  right: usize,
  span: usize,
): void {
  let a0 = v128.load(start);
  let a1 = wide ? v128.load(start, 16) : a0;
  let b0 = tall ? v128.load(start + startStride) : a0;
  let b1 = tall && wide ? v128.load(start + startStride, 16) : a0;
  let c0 = tall ? v128.load(start + 2 * startStride) : a0;
  let c1 = tall && wide ? v128.load(start + 2 * startStride, 16) : a0;
  let d0 = tall ? v128.load(start + 3 * startStride) : a0;
  let d1 = tall && wide ? v128.load(start + 3 * startStride, 16) : a0;
  for (const end = right + span; right < end; right += stride, left += depthStride) {
    const low = v128.load(right);
    const high = wide ? v128.load(right, 16) : low;
    const a = v128.load32_splat(left);
    a0 = f32x4.add(a0, f32x4.mul(a, low));
    if (wide) a1 = f32x4.add(a1, f32x4.mul(a, high));
    if (!tall) continue;
    const b = v128.load32_splat(left + rowStride);
    b0 = f32x4.add(b0, f32x4.mul(b, low));
    if (wide) b1 = f32x4.add(b1, f32x4.mul(b, high));
    const c = v128.load32_splat(left + 2 * rowStride);
    c0 = f32x4.add(c0, f32x4.mul(c, low));
    if (wide) c1 = f32x4.add(c1, f32x4.mul(c, high));
    const d = v128.load32_splat(left + 3 * rowStride);
    d0 = f32x4.add(d0, f32x4.mul(d, low));
    if (wide) d1 = f32x4.add(d1, f32x4.mul(d, high));
  }
  v128.store(out, a0);
  if (wide) v128.store(out, a1, 16);
  if (!tall) return;
  v128.store(out + stride, b0);
  if (wide) v128.store(out + stride, b1, 16);
  v128.store(out + 2 * stride, c0);
  if (wide) v128.store(out + 2 * stride, c1, 16);
  v128.store(out + 3 * stride, d0);
  if (wide) v128.store(out + 3 * stride, d1, 16);
}
