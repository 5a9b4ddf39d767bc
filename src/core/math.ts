// JavaScript engines round Math.exp, log, sin and cos differently. These versions use only the
// operations that IEEE 754 fixes (+, −, ×, ÷, √), so whatever feeds a digest is the same everywhere.

const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const bits = new DataView(new ArrayBuffer(8));

export function exp(x: number): number {
  if (x < -708) return 0;
  if (x > 709) return Infinity;
  const power = Math.round(x * Math.LOG2E);
  const rest = x - power * LN2_HIGH - power * LN2_LOW;
  let series = 1;
  for (let k = 13; k > 0; k--) series = 1 + series * (rest / k);
  bits.setUint32(0, (power + 1023) << 20);
  bits.setUint32(4, 0);
  return series * bits.getFloat64(0);
}

/** For x ≥ 2⁻¹⁰²²; anything smaller counts as 0. */
export function log(x: number): number {
  if (!(x >= 2.2250738585072014e-308)) return x >= 0 ? -Infinity : Number.NaN;
  if (x === Infinity) return x;
  bits.setFloat64(0, x);
  // x = mantissa · 2^power with the mantissa in about [√½, √2), where the series is short.
  const high = bits.getUint32(0);
  const power = (high - 0x3fe6a09e) >> 20;
  bits.setUint32(0, high - (power << 20));
  const mantissa = bits.getFloat64(0);
  const ratio = (mantissa - 1) / (mantissa + 1);
  const square = ratio * ratio;
  // Written out, so that the processor can overlap several logarithms.
  let series = 1 / 15 + square * (1 / 17 + square * (1 / 19 + square * (1 / 21)));
  series = 1 / 7 + square * (1 / 9 + square * (1 / 11 + square * (1 / 13 + square * series)));
  series = 1 + square * (1 / 3 + square * (1 / 5 + square * series));
  return power * LN2_HIGH + (2 * ratio * series + power * LN2_LOW);
}

const TAYLOR = Array.from({ length: 10 }, (_, k) => 1 / ((2 * k + 2) * (2 * k + 3)));

/** Accurate to about 1e-15 for angles of a few turns. */
export function sin(x: number): number {
  const halfTurns = Math.round(x / Math.PI);
  const rest = x - halfTurns * Math.PI;
  const square = rest * rest;
  let series = 1;
  for (let k = TAYLOR.length - 1; k >= 0; k--) series = 1 - series * (square * TAYLOR[k]);
  return halfTurns & 1 ? -rest * series : rest * series;
}

export function cos(x: number): number {
  return sin(x + Math.PI / 2);
}

export function length(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function squaredDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) * (a[i] - b[i]);
  return total;
}

export function norm(vector: Float32Array): number {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i] * vector[i];
  return Math.sqrt(squares);
}
