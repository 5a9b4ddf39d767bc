import { adamStep } from "../nn/adam.ts";
import { advantagesOf, lossGradient } from "./a2c.ts";
import type { ActorCritic } from "./actor-critic.ts";
import { type Experience, Rollout } from "./rollout.ts";
import type { PpoSettings } from "./settings.ts";
import { countUpdate, type TrainingSetup, type TrainingState } from "./training-state.ts";

// Proximal policy optimisation: Algorithm 1 of Schulman et al. (2017), with the whole batch as its one minibatch.

/** Each call of the result takes the team through one update. */
export function ppo(setup: TrainingSetup, state: TrainingState, networks: ActorCritic): () => Promise<void> {
  const trainer = setup.trainer as PpoSettings;
  const rollout = new Rollout(setup, state);
  return async () => {
    // Run the old policy in each environment for T steps, and estimate the advantages.
    networks.load(state.team);
    const experience = await rollout.collect(networks);
    const { advantages, targets } = advantagesOf(experience, trainer);
    const old = chosenProbabilities(experience);

    // Optimise the surrogate for K epochs. The first needs no forward pass, as the rollout has just made it.
    for (let epoch = 0; epoch < trainer.epochs && !state.failed; epoch++) {
      if (epoch > 0) {
        networks.load(state.team);
        for (let step = 0; step < trainer.horizon; step++) await networks.predict(experience, step);
      }
      const { weights } = clippedSurrogate(chosenProbabilities(experience), old, advantages, trainer.clip);
      // Equation 9 adds A2C's value loss and entropy bonus.
      const atOutputs = lossGradient(experience, weights, targets, trainer);
      const gradient = await networks.backpropagate(experience, atOutputs);
      state.failed = !adamStep(state.team, gradient, state.adam, trainer);
    }
    countUpdate(state, trainer.updates);
  };
}

/** π(a | s) for each action that was taken. */
export function chosenProbabilities({
  probabilities,
  actions,
}: Pick<Experience, "probabilities" | "actions">): Float32Array {
  const chosen = new Float32Array(actions.length);
  const choices = probabilities.length / actions.length;
  for (let i = 0; i < chosen.length; i++) chosen[i] = probabilities[i * choices + actions[i]];
  return chosen;
}

/**
 * Equation 7: the mean of min(r · A, clip(r, 1 − ε, 1 + ε) · A), where r = π ÷ π_old. `weights` is each term's
 * derivative by log π, which takes the advantage's place in the policy gradient.
 */
export function clippedSurrogate(
  now: Float32Array,
  old: Float32Array,
  advantages: Float32Array,
  epsilon: number,
): { objective: number; weights: Float32Array } {
  const weights = new Float32Array(now.length);
  let total = 0;
  for (let i = 0; i < now.length; i++) {
    const ratio = now[i] / old[i];
    const plain = ratio * advantages[i];
    const clipped = Math.min(Math.max(ratio, 1 - epsilon), 1 + epsilon) * advantages[i];
    total += Math.min(plain, clipped);
    weights[i] = clipped < plain ? 0 : plain;
  }
  return { objective: total / now.length, weights };
}
