/**
 * out[rows, columns] (i32) = left · rightᵀ, for 16-bit rows of `vectors` vectors of eight: twice the speed of `multiply`.
 *
 * `left` is laid out as [rows / 2, vectors, 2, 8] and `right` as [columns / 4, vectors, 4, 8], so that a tile
 * reads each straight through. A tile of `right` stays in the cache while all of `left` passes it.
 */
export function integerProducts(out: usize, left: usize, right: usize, rows: usize, columns: usize, vectors: usize): void {
  for (let column: usize = 0; column < columns; column += 4, right += 64 * vectors) {
    let pair = left;
    for (let row: usize = 0; row < rows; row += 2) {
      let a0 = i32x4.splat(0);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = a0;
      let b1 = a0;
      let b2 = a0;
      let b3 = a0;
      for (let four = right, end = right + 64 * vectors; four < end; four += 64, pair += 32) {
        const a = v128.load(pair);
        const b = v128.load(pair, 16);
        const w0 = v128.load(four);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(a, w0));
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(b, w0));
        const w1 = v128.load(four, 16);
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(a, w1));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(b, w1));
        const w2 = v128.load(four, 32);
        a2 = i32x4.add(a2, i32x4.dot_i16x8_s(a, w2));
        b2 = i32x4.add(b2, i32x4.dot_i16x8_s(b, w2));
        const w3 = v128.load(four, 48);
        a3 = i32x4.add(a3, i32x4.dot_i16x8_s(a, w3));
        b3 = i32x4.add(b3, i32x4.dot_i16x8_s(b, w3));
      }
      const to = out + 4 * (row * columns + column);
      v128.store(to, addPairs(addPairs(a0, a1), addPairs(a2, a3)));
      v128.store(to + 4 * columns, addPairs(addPairs(b0, b1), addPairs(b2, b3)));
    }
  }
}

/** The sums of neighbouring lanes: two of `x`, then two of `y`. */
function addPairs(x: v128, y: v128): v128 {
  return i32x4.add(v128.shuffle<i32>(x, y, 0, 2, 4, 6), v128.shuffle<i32>(x, y, 1, 3, 5, 7));
}
