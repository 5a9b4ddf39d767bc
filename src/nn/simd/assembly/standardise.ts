/** values = (values − centres) ÷ spreads in place, computed in float64. `count` is rounded up to 2. */
export function standardise(values: usize, centres: usize, spreads: usize, count: i32): void {
  for (const end = values + 4 * count; values < end; values += 8, centres += 16, spreads += 16) {
    const offsets = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(values)), v128.load(centres));
    v128.store64_lane(values, f32x4.demote_f64x2_zero(f64x2.div(offsets, v128.load(spreads))), 0);
  }
}
