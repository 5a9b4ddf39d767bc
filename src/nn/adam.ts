export const MEAN_DECAY = 0.9;
export const SQUARE_DECAY = 0.999;
export const EPSILON = 1e-5;

export type AdamState = {
  means: Float32Array;
  squares: Float32Array;
  /** Each decay rate to the power of the steps taken: `**` differs between browsers. */
  decayed: Float64Array;
};

export function newAdam(size: number): AdamState {
  return { means: new Float32Array(size), squares: new Float32Array(size), decayed: Float64Array.of(1, 1) };
}

/** Counts a step in `decayed`, and gives that step's corrections for the moments' bias. */
export function countStep(decayed: Float64Array, learningRate: number): Record<"rate" | "unbias", number> {
  decayed[0] *= MEAN_DECAY;
  decayed[1] *= SQUARE_DECAY;
  return { rate: learningRate / (1 - decayed[0]), unbias: 1 / (1 - decayed[1]) };
}

/** PyTorch's `clip_grad_norm_` and `Adam.step`. Returns false, changing nothing, if the gradient is not finite. */
export function adamStep(
  weights: Float32Array,
  gradient: Float32Array,
  { means, squares, decayed }: AdamState,
  {
    learningRate,
    gradientClip,
    epsilon = EPSILON,
  }: { learningRate: number; gradientClip: number; epsilon?: number },
): boolean {
  let total = 0;
  for (let i = 0; i < gradient.length; i++) total += gradient[i] * gradient[i];
  if (!Number.isFinite(total)) return false;
  const clip = Math.min(1, gradientClip / (Math.sqrt(total) + 1e-6));
  const { rate, unbias } = countStep(decayed, learningRate);
  for (let i = 0; i < weights.length; i++) {
    const clipped = clip * gradient[i];
    means[i] = MEAN_DECAY * means[i] + (1 - MEAN_DECAY) * clipped;
    squares[i] = SQUARE_DECAY * squares[i] + (1 - SQUARE_DECAY) * clipped * clipped;
    weights[i] -= (rate * means[i]) / (Math.sqrt(squares[i] * unbias) + epsilon);
  }
  return true;
}
