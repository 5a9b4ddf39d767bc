/** Scales each of [rows, width] to length `norm` in place, keeping its factor. A zero row stays zero. */
export function rescale(vectors: usize, scales: usize, rows: i32, width: i32, norm: f32): void {
  const stride = <usize>width * 4;
  for (let row = 0; row < rows; row++, vectors += stride) {
    const squares = dot(vectors, vectors, stride);
    const scale: f32 = squares === 0 ? 0 : norm / sqrt<f32>(squares);
    store<f32>(scales + 4 * row, scale);
    const factor = f32x4.splat(scale);
    for (let at = vectors; at < vectors + stride; at += 16) v128.store(at, f32x4.mul(v128.load(at), factor));
  }
}

/** Takes gradients back through `rescale`, in place: the part along the output has no effect. */
export function rescaleBackward(
  gradients: usize,
  outputs: usize,
  scales: usize,
  rows: i32,
  width: i32,
  norm: f32,
): void {
  const stride = <usize>width * 4;
  for (let row = 0; row < rows; row++, gradients += stride, outputs += stride) {
    const along = f32x4.splat(dot(gradients, outputs, stride) / (norm * norm));
    const scale = v128.load32_splat(scales + 4 * row);
    for (let at: usize = 0; at < stride; at += 16) {
      const across = f32x4.sub(v128.load(gradients + at), f32x4.mul(along, v128.load(outputs + at)));
      v128.store(gradients + at, f32x4.mul(across, scale));
    }
  }
}

/** `bytes` is a multiple of 16. */
function dot(a: usize, b: usize, bytes: usize): f32 {
  let even = f32x4.splat(0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += 32) {
    even = f32x4.add(even, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    if (at + 16 < bytes) odd = f32x4.add(odd, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  const lanes = f32x4.add(even, odd);
  const low = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return low + (f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3));
}
