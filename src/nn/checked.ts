import { squaredDistance } from "../core/math.ts";
import type { Batch, Learner, LearnerSettings, Prediction } from "./learner.ts";
import { ACTIONS } from "./networks.ts";
import { simdLearner } from "./simd/learner.ts";

/** One update in this many is repeated on the CPU, for one team. */
const SHADOW_EVERY = 16;
/** Far above float32 rounding, far below a real fault. */
const TOLERANCE = 0.01;

/**
 * A learner that throws rather than pass on nonsense. Every result must be plausible, and now and
 * then one team's whole update must equal the SIMD engine's. The first is the last of the stack,
 * where a batch too large for the device goes wrong.
 */
export class CheckedLearner implements Learner {
  private readonly shadow: Learner;
  private updates = 0;
  /** The team that this update repeats, if any. */
  private shadowed: number | undefined;

  constructor(
    private readonly learner: Learner,
    settings: LearnerSettings,
  ) {
    this.shadow = simdLearner(1, settings);
  }

  load(weights: Float32Array[]): void {
    const turn = this.updates++ / SHADOW_EVERY;
    this.shadowed = Number.isInteger(turn) ? weights.length - 1 - (turn % weights.length) : undefined;
    if (this.shadowed !== undefined) this.shadow.load([weights[this.shadowed]]);
    this.learner.load(weights);
  }

  async predict(batches: Batch[], step: number): Promise<Prediction[]> {
    const predictions = await this.learner.predict(batches, step);
    for (const { probabilities, values } of predictions) {
      requireDistributions(probabilities);
      requireAlive("values", values);
    }
    if (this.shadowed !== undefined) {
      const [expected] = await this.shadow.predict([batches[this.shadowed]], step);
      requireClose("probabilities", predictions[this.shadowed].probabilities, expected.probabilities);
      requireClose("values", predictions[this.shadowed].values, expected.values);
    }
    return predictions;
  }

  async appraise(observations: Float32Array[]): Promise<Float32Array[]> {
    return this.check("values", await this.learner.appraise(observations), (team) =>
      this.shadow.appraise([observations[team]]),
    );
  }

  async gradients(batches: Batch[]): Promise<Float32Array[]> {
    return this.check("gradients", await this.learner.gradients(batches), (team) =>
      this.shadow.gradients([batches[team]]),
    );
  }

  private async check(
    name: string,
    results: Float32Array[],
    repeat: (team: number) => Promise<Float32Array[]>,
  ): Promise<Float32Array[]> {
    for (const result of results) requireAlive(name, result);
    if (this.shadowed !== undefined)
      requireClose(name, results[this.shadowed], (await repeat(this.shadowed))[0]);
    return results;
  }
}

function squaredNorm(values: Float32Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] * values[i];
  return total;
}

function requireAlive(name: string, values: Float32Array): void {
  const size = squaredNorm(values);
  if (size === 0) throw new Error(`Its ${name} were all zero.`);
  if (!Number.isFinite(size)) throw new Error(`Its ${name} were not finite.`);
}

function requireDistributions(probabilities: Float32Array): void {
  for (let row = 0; row < probabilities.length; row += ACTIONS) {
    let total = 0;
    for (let i = 0; i < ACTIONS; i++) total += probabilities[row + i];
    if (!(Math.abs(total - 1) < TOLERANCE)) throw new Error("Its probabilities did not sum to 1.");
  }
}

function requireClose(name: string, actual: Float32Array, expected: Float32Array): void {
  const error = Math.sqrt(squaredDistance(actual, expected));
  // The constant allows for rounding in a result that happens to be near zero.
  if (!(error <= TOLERANCE * Math.sqrt(squaredNorm(expected)) + 1e-4)) {
    throw new Error(`Its ${name} disagreed with the CPU's.`);
  }
}
