import { log } from "../core/math.ts";
import { adamStep } from "../nn/adam.ts";
import { sum } from "../stats/describe.ts";
import type { ActorCritic, OutputGradient } from "./actor-critic.ts";
import { type Experience, Rollout } from "./rollout.ts";
import type { TrainerSettings } from "./settings.ts";
import { countUpdate, type TrainingSetup, type TrainingState } from "./training-state.ts";

// Advantage actor-critic. The speaker learns through the listener's loss, since a message is differentiable.

/** Of the entropy bonus. With all of it, a speaker is slow to settle on any token. */
const TOKEN_BONUS = 0.1;

/** Each call of the result takes the team through one update. */
export function a2c(setup: TrainingSetup, state: TrainingState, networks: ActorCritic): () => Promise<void> {
  const { trainer } = setup;
  const rollout = new Rollout(setup, state);
  return async () => {
    networks.load(state.team);
    const experience = await rollout.collect(networks);
    const { advantages, targets } = advantagesOf(experience, trainer);
    const atOutputs = lossGradient(experience, advantages, targets, trainer);
    const gradient = await networks.backpropagate(experience, atOutputs);
    state.failed = !adamStep(state.team, gradient, state.adam, trainer);
    countUpdate(state, trainer.updates);
  };
}

/** A standardised advantage for each action, and a target for each value. Listeners share their team's advantage. */
export function advantagesOf(
  experience: Experience,
  trainer: TrainerSettings,
): Record<"advantages" | "targets", Float32Array> {
  const { advantages, targets } = estimateAdvantages(experience, trainer);
  standardise(advantages);
  const listeners = experience.actions.length / advantages.length;
  const shared = new Float32Array(experience.actions.length);
  for (let i = 0; i < shared.length; i++) shared[i] = advantages[Math.floor(i / listeners)];
  return { advantages: shared, targets };
}

/** Generalised advantage estimation, and the values that the critic should have given. */
export function estimateAdvantages(
  { rewards, values, ended, lastValues }: Pick<Experience, "rewards" | "values" | "ended" | "lastValues">,
  { discount, gaeLambda }: Pick<TrainerSettings, "discount" | "gaeLambda">,
): Record<"advantages" | "targets", Float32Array> {
  const advantages = new Float32Array(rewards.length);
  const targets = new Float32Array(rewards.length);
  const environments = lastValues.length;
  const lastStep = rewards.length - environments;
  for (let row = rewards.length - 1; row >= 0; row--) {
    const next = row + environments;
    const future = row >= lastStep ? lastValues[row - lastStep] : values[next] + gaeLambda * advantages[next];
    targets[row] = rewards[row] + (ended[row] ? 0 : discount * future);
    advantages[row] = targets[row] - values[row];
  }
  return { advantages, targets };
}

export function standardise(values: Float32Array): void {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  const mean = total / values.length;
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) * (values[i] - mean);
  const scale = 1 / (Math.sqrt(squares / (values.length - 1)) + 1e-8);
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - mean) * scale;
}

/** Of −mean(advantage · log p(action)) + valueWeight · mean((value − target)²) − entropyWeight · mean(entropy). */
export function lossGradient(
  {
    logits,
    probabilities,
    values,
    actions,
    said,
  }: Pick<Experience, "logits" | "probabilities" | "values" | "actions" | "said">,
  advantages: Float32Array,
  targets: Float32Array,
  { valueWeight, entropyWeight }: Pick<TrainerSettings, "valueWeight" | "entropyWeight">,
): OutputGradient {
  const gradient = { logits: new Float32Array(logits.length), values: new Float32Array(values.length) };
  const share = 1 / actions.length;
  const choices = logits.length / actions.length;
  for (let row = 0; row < actions.length; row++) {
    const start = row * choices;
    const advantage = advantages[row];
    // The gradient of −entropy is p · (log p + entropy), and log p + entropy = logit − mean logit.
    let meanLogit = 0;
    for (let i = start; i < start + choices; i++) meanLogit += probabilities[i] * logits[i];
    for (let i = start; i < start + choices; i++) {
      gradient.logits[i] = share * probabilities[i] * (advantage + entropyWeight * (logits[i] - meanLogit));
    }
    gradient.logits[start + actions[row]] -= share * advantage;
  }
  const scale = (1 / values.length) * 2 * valueWeight;
  for (let row = 0; row < values.length; row++) gradient.values[row] = scale * (values[row] - targets[row]);
  return { ...gradient, said: tokenEntropyGradient(said, TOKEN_BONUS * entropyWeight) };
}

/**
 * The bonus also rewards the entropy of the tokens' shares, each counted once more than it was said. Without that, a
 * speaker often fixes on one token for two meanings before any listener has learned, and no gradient parts them again.
 */
function tokenEntropyGradient(said: Float32Array, weight: number): Float32Array {
  const total = sum(said) + said.length;
  // Less a constant, which has no effect on a choice.
  return said.map((count) => (weight * log((count + 1) / total)) / total);
}
