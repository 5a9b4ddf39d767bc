import { log } from "../core/math.ts";

/** The smallest normal float32. A softmax rounds anything rarer to 0, which would make KL infinite. */
const RAREST = 1.1754943508222875e-38;

/** KL(p ‖ q) in nats. */
export function klDivergence(p: ArrayLike<number>, q: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < p.length; i++) if (p[i] > 0) total += p[i] * log(p[i] / Math.max(q[i], RAREST));
  return total;
}

/** In nats. */
export function entropy(p: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < p.length; i++) if (p[i] > 0) total -= p[i] * log(p[i]);
  return total;
}
