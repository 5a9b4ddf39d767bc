export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Says how far `to` lies from `from` along each direction. Its answer holds until the next call. */
export type Projection = (to: Float32Array, from: Float32Array | Float64Array) => Float64Array;

export function projectionOn(directions: Float64Array[]): Projection {
  const offset = new Float64Array(directions[0]?.length);
  const lengths = new Float64Array(directions.length);
  return (to, from) => dots(directions, subtract(to, from, offset), lengths);
}

function subtract(to: Float32Array, from: Float32Array | Float64Array, out: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = to[i] - from[i];
  return out;
}

function dots(directions: Float64Array[], offset: Float64Array, out: Float64Array): Float64Array {
  let next = 0;
  // Four sums at once, so that each addition need not wait for the last. Each keeps its own order.
  for (; next + 4 <= out.length; next += 4) {
    const a = directions[next];
    const b = directions[next + 1];
    const c = directions[next + 2];
    const d = directions[next + 3];
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let i = 0; i < offset.length; i++) {
      const value = offset[i];
      first += a[i] * value;
      second += b[i] * value;
      third += c[i] * value;
      fourth += d[i] * value;
    }
    out[next] = first;
    out[next + 1] = second;
    out[next + 2] = third;
    out[next + 3] = fourth;
  }
  for (; next < out.length; next++) out[next] = dot(directions[next], offset);
  return out;
}
