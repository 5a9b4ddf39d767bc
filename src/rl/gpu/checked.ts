import { norm, squaredDistance } from "../../core/math.ts";
import type { ActorCritic, Batch, OutputGradient, RolloutSize } from "../actor-critic.ts";
import type { Team } from "../architecture.ts";

/** Far above float32 rounding, far below a real fault. */
const TOLERANCE = 0.01;

/**
 * Networks that throw rather than pass on nonsense. Every result must be plausible, and in an update for
 * which `referenceFor` gives other networks, every result must equal theirs.
 */
export class CheckedActorCritic implements ActorCritic {
  private reference: ActorCritic | undefined;

  constructor(
    private readonly networks: ActorCritic,
    private readonly size: RolloutSize,
    private readonly referenceFor: () => ActorCritic | undefined,
  ) {}

  load(team: Team): void {
    this.reference = this.referenceFor();
    this.reference?.load(team);
    this.networks.load(team);
  }

  async predict(batch: Batch, step: number): Promise<void> {
    const ofStep = (all: Float32Array): Float32Array => {
      const count = all.length / this.size.horizon;
      return all.slice(step * count, (step + 1) * count);
    };
    await this.reference?.predict(batch, step);
    const expected = this.reference && {
      probabilities: ofStep(batch.probabilities),
      values: ofStep(batch.values),
    };
    await this.networks.predict(batch, step);
    requireDistributions(ofStep(batch.probabilities), batch.probabilities.length / batch.values.length);
    check("probabilities", ofStep(batch.probabilities), expected?.probabilities);
    check("values", ofStep(batch.values), expected?.values);
  }

  async valuesOf(observations: Float32Array): Promise<Float32Array> {
    const expected = await this.reference?.valuesOf(observations);
    return check("values", await this.networks.valuesOf(observations), expected);
  }

  async backpropagate(batch: Batch, gradient: OutputGradient): Promise<Float32Array> {
    const expected = await this.reference?.backpropagate(batch, gradient);
    return check("gradients", await this.networks.backpropagate(batch, gradient), expected);
  }
}

function check(name: string, actual: Float32Array, expected?: Float32Array): Float32Array {
  const size = norm(actual);
  if (size === 0) throw new Error(`Its ${name} were all zero.`);
  if (!Number.isFinite(size)) throw new Error(`Its ${name} were not finite.`);
  // The constant allows for rounding in a result that happens to be near zero.
  if (expected && !(Math.sqrt(squaredDistance(actual, expected)) <= TOLERANCE * norm(expected) + 1e-4)) {
    throw new Error(`Its ${name} disagreed with the CPU's.`);
  }
  return actual;
}

function requireDistributions(probabilities: Float32Array, actions: number): void {
  for (let row = 0; row < probabilities.length; row += actions) {
    let total = 0;
    for (let i = 0; i < actions; i++) total += probabilities[row + i];
    if (!(Math.abs(total - 1) < TOLERANCE)) throw new Error("Its probabilities did not sum to 1.");
  }
}
