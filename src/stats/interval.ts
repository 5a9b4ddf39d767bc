import { deviation, mean } from "./describe.ts";
import { cos, sin } from "../core/math.ts";

export interface Interval {
  low: number;
  high: number;
}

/** Student's t interval for the mean. Null for fewer than two values. */
export function tInterval(values: ArrayLike<number>, level: number): Interval | null {
  if (values.length < 2) return null;
  const centre = mean(values);
  const reach = (tCritical(level, values.length - 1) * deviation(values)) / Math.sqrt(values.length);
  return { low: centre - reach, high: centre + reach };
}

/** All that a t interval needs of some values. `squares` is their sum of squares about the mean. */
export type Moments = [count: number, mean: number, squares: number];

export function momentsOf(values: number[]): Moments {
  return pooledMoments(values.map((value) => [1, value, 0]));
}

/** Chan's update, which loses nothing to a large mean. */
export function pooledMoments(parts: Moments[]): Moments {
  return parts.reduce(
    ([before, centre, squares], [count, own, ownSquares]) => {
      const [gap, share] = [own - centre, count / (before + count || 1)];
      return [before + count, centre + gap * share, squares + ownSquares + gap * gap * before * share];
    },
    [0, 0, 0],
  );
}

/** Past this many degrees of freedom t changes by about a hundredth of a percent, and takes long to find. */
const MANY_DEGREES = 10_000;

export function momentsInterval([count, centre, squares]: Moments, level: number): Interval | null {
  if (count < 2) return null;
  const reach =
    tCritical(level, Math.min(count - 1, MANY_DEGREES)) * Math.sqrt(squares / (count - 1) / count);
  return { low: centre - reach, high: centre + reach };
}

/** The standard normal's 97.5th percentile. */
const Z95 = 1.959963984540054;

/** Wilson's 95% interval for a share of `count` trials. Unlike t's, it has a width at 0 and at 1. */
export function shareInterval(share: number, count: number): Interval {
  const prior = (Z95 * Z95) / count;
  const centre = (share + prior / 2) / (1 + prior);
  const reach = Math.sqrt(prior * (share * (1 - share) + prior / 4)) / (1 + prior);
  return { low: Math.min(share, centre - reach), high: Math.max(share, centre + reach) };
}

/** Bonett and Price's 95% interval for a difference of paired shares, from the pairs that differ each way. */
export function pairedShareInterval(up: number, down: number, count: number): Interval {
  const [gap, either] = [(up - down) / (count + 2), (up + down + 2) / (count + 2)];
  const reach = Z95 * Math.sqrt((either - gap * gap) / (count + 2));
  return { low: gap - reach, high: gap + reach };
}

/** The part of an interval that lies in a range. No true value lies outside, so its coverage is unchanged. */
export function clipped<Ends extends Record<keyof Interval, number | null>>(
  ends: Ends,
  range: Interval,
): Ends {
  const { low, high } = ends;
  if (low === null || high === null) return ends;
  return { ...ends, low: Math.max(low, range.low), high: Math.min(high, range.high) };
}

/** The t with P(|T| ≤ t) = level, for whole degrees of freedom. */
export function tCritical(level: number, degrees: number): number {
  let low = 0;
  let high = Math.PI / 2;
  for (let halving = 0; halving < 54; halving++) {
    const angle = (low + high) / 2;
    if (centralMass(angle, degrees) < level) low = angle;
    else high = angle;
  }
  return (Math.sqrt(degrees) * sin(low)) / cos(low);
}

/** P(|T| ≤ √degrees · tan(angle)), which is a finite series in the angle's cosine. */
function centralMass(angle: number, degrees: number): number {
  const odd = degrees % 2;
  const cosine = cos(angle);
  let term = odd ? cosine : 1;
  let series = 0;
  for (let k = odd; k < degrees - 1; k += 2) {
    series += term;
    term *= (cosine * cosine * (k + 1)) / (k + 2);
  }
  return odd ? (2 / Math.PI) * (angle + sin(angle) * series) : sin(angle) * series;
}
