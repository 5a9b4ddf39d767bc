// Row i of `means` stands for the next counts[i] rows of `members`. Counts are floats of at least 1.

export function meanOfGroups(means: usize, members: usize, counts: usize, rows: i32, width: i32): void {
  const stride = <usize>width * 4;
  for (let row = 0; row < rows; row++, means += stride) {
    const count = load<f32>(counts + 4 * row);
    const share = f32x4.splat(<f32>1 / count);
    const span = <usize>count * stride;
    for (let at: usize = 0; at < stride; at += 16) {
      let total = v128.load(members + at);
      for (let next = stride; next < span; next += stride) total = f32x4.add(total, v128.load(members + next + at));
      v128.store(means + at, f32x4.mul(total, share));
    }
    members += span;
  }
}

/** Gives each member its share of the gradient at its group's mean. */
export function meanOfGroupsBackward(members: usize, means: usize, counts: usize, rows: i32, width: i32): void {
  const stride = <usize>width * 4;
  for (let row = 0; row < rows; row++, means += stride) {
    const count = load<f32>(counts + 4 * row);
    const share = f32x4.splat(<f32>1 / count);
    for (const end = members + <usize>count * stride; members < end; members += stride) {
      for (let at: usize = 0; at < stride; at += 16) v128.store(members + at, f32x4.mul(v128.load(means + at), share));
    }
  }
}
