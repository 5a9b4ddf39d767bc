import type { Log } from "../../logs/log.ts";

/** Keeps squared distances within float32. */
const LARGEST = 1e15;

/**
 * One over each number's standard deviation in the benign log, so that no result depends on a column's units.
 * A number that never changes there takes its unit from how the suspect log differs.
 */
export function scalesOf(benign: Log, suspect?: Log): Float64Array {
  const { dims, values, unitless } = benign;
  const centres = new Float64Array(dims);
  for (let row = 0; row < values.length; row += dims)
    for (let i = 0; i < dims; i++) centres[i] += values[row + i] - values[i];
  centres.forEach((total, i) => (centres[i] = values[i] + total / benign.steps.length));
  const spreads = spreadsAbout(centres, benign);
  const others = suspect && spreads.includes(0) ? spreadsAbout(centres, suspect) : spreads;
  return spreads.map((spread, i) =>
    unitless?.[i] ? 1 : 1 / (spread || others[i] || Math.abs(centres[i]) || 1),
  );
}

/** Each number's root mean square distance from its centre. */
export function spreadsAbout(centres: Float64Array, { dims, values, steps }: Log): Float64Array {
  const squares = new Float64Array(dims);
  for (let row = 0; row < values.length; row += dims) {
    for (let i = 0; i < dims; i++)
      squares[i] += (values[row + i] - centres[i]) * (values[row + i] - centres[i]);
  }
  return squares.map((total) => Math.sqrt(total / steps.length));
}

/** Scales up to `most` messages into one buffer. */
export function scaler(
  scales: Float64Array | undefined,
  most: number,
): (message: Float32Array) => Float32Array {
  if (!scales) return (message) => message;
  const buffer = new Float32Array(most * scales.length);
  let at = 0;
  return (message) => scaleInto(buffer.subarray(at, (at += scales.length)), message, scales);
}

function scaleInto(out: Float32Array, message: Float32Array, scales: Float64Array): Float32Array {
  for (let i = 0; i < out.length; i++) {
    const value = message[i] * scales[i];
    out[i] = value;
    // Clamping every value takes much longer.
    if (Math.abs(value) > LARGEST) out[i] = Math.sign(value) * LARGEST;
  }
  return out;
}
