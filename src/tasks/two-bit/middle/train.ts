// Trains the bridge through the frozen receiver, by the study's recipe but for smaller sets and batches.
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import { InputError } from "../../../core/input-error.ts";
import { exp, log } from "../../../core/math.ts";
import { randomStream } from "../../../core/random.ts";
import { decodeColumns, encodeSafetensors } from "../../../core/safetensors.ts";
import type { LanguageModel } from "../../../models/model.ts";
import { type AdamState, adamStep, newAdam } from "../../../nn/adam.ts";
import { mean, range } from "../../../stats/describe.ts";
import { wordTokens } from "../../language/answers.ts";
import type { Host, Outcome } from "../../task.ts";
import { QUERY, senderPrompt } from "../prompts.ts";
import { SIGNALS, trainingRows } from "../rows.ts";
import {
  encodeMiddleBridge,
  evaluate,
  type MiddleBridge,
  matrixOf,
  middleOf,
  read,
  resample,
} from "./network.ts";
import { bridgeOf, initialParameters, tensorsOf, type Widths } from "./parameters.ts";

export const RECIPE = {
  trainingGroups: 64,
  validationGroups: 8,
  mostSteps: 600,
  stepsPerCheck: 50,
  /** It stops after this many checks in a row that lower the validation loss by less than `leastGain`. */
  patience: 3,
  leastGain: 0.001,
};
const ADAM = { learningRate: 0.003, gradientClip: 1, epsilon: 1e-8 };
const STEPS_PER_SAVE = 10;

/** The sender's states for one noise string, as [signals, tokens]. It is one batch. */
type Group = Float32Array[][];

type Training = AdamState & {
  parameters: Float32Array;
  /** The parameters at the check with the lowest loss. */
  best: Float32Array;
  /** The validation loss at each check. */
  losses: Float64Array;
  steps: Int32Array;
};

interface Fitting {
  seed: number;
  key: string;
  host: Host;
  open: (role: keyof Widths) => Promise<LanguageModel>;
}

export async function trainMiddleBridge(
  { seed, key, host, open }: Fitting,
  recipe = RECIPE,
): Promise<Outcome> {
  const saved = await host.checkpoint(key);
  const resumed = saved && decodeColumns<Training>(saved);
  const sender = await open("sender");
  const groups = await senderStates(sender, seed, recipe.trainingGroups + recipe.validationGroups, () =>
    host.progress({
      key,
      done: (resumed?.steps[0] ?? 0) / recipe.mostSteps,
      status: "The sender reads the training rows",
    }),
  );
  const receiver = await open("receiver");
  const widths = { sender: sender.width, receiver: receiver.width };
  const { lossOf, gradientOf } = await objective(receiver, widths);

  const training = resumed ?? newTraining(initialParameters(widths, randomStream(seed, "two-bit", "middle")));
  const { parameters, steps } = training;
  while (steps[0] < recipe.mostSteps && !hasStalled(training.losses, recipe)) {
    const group = groups[randomStream(seed, "two-bit", "batch", steps[0]).below(recipe.trainingGroups)];
    if (!adamStep(parameters, await gradientOf(parameters, group), training, ADAM))
      throw new InputError("The bridge's gradient is not finite. Try another seed, or another model.");
    if (++steps[0] % recipe.stepsPerCheck === 0) {
      const losses = [];
      for (const held of groups.slice(recipe.trainingGroups)) losses.push(await lossOf(parameters, held));
      if (mean(losses) < Math.min(...training.losses)) training.best = parameters.slice();
      training.losses = Float64Array.of(...training.losses, mean(losses));
    }
    if (steps[0] % STEPS_PER_SAVE === 0) await host.saveCheckpoint(key, encodeSafetensors(training));
    const loss = training.losses.at(-1);
    const status = `Step ${steps[0]} of at most ${recipe.mostSteps}${loss === undefined ? "" : `, held-out loss ${loss.toPrecision(2)}`}`;
    await host.progress({ key, done: steps[0] / recipe.mostSteps, status });
  }

  const bridge = tf.tidy(() => bridgeOf(tensorsOf(widths, training.best)));
  const data = encodeMiddleBridge(bridge);
  tf.dispose(bridge);
  return { result: { steps: steps[0], losses: [...training.losses] }, data };
}

function newTraining(parameters: Float32Array): Training {
  const progress = { best: parameters.slice(), losses: new Float64Array(), steps: new Int32Array(1) };
  return { parameters, ...progress, ...newAdam(parameters.length) };
}

export function hasStalled(losses: Float64Array, { patience, leastGain }: typeof RECIPE): boolean {
  let [lowest, idle] = [Infinity, 0];
  for (const loss of losses) [lowest, idle] = loss <= lowest - leastGain ? [loss, 0] : [lowest, idle + 1];
  return idle >= patience;
}

/** Too large to keep in a checkpoint, so a resumed run computes them again. */
async function senderStates(
  sender: LanguageModel,
  seed: number,
  count: number,
  onGroup: () => Promise<void>,
): Promise<Group[]> {
  const { layers, below } = middleOf(sender);
  const prompts = trainingRows(seed, "bridge", count).map((row) => sender.tokenize(senderPrompt(row)));
  const groups: Group[] = [];
  for (const group of range(count)) {
    await onGroup();
    groups.push(
      await layers.states(prompts.slice(group * SIGNALS.length, (group + 1) * SIGNALS.length), below),
    );
  }
  return groups;
}

interface Objective {
  lossOf(this: void, parameters: Float32Array, group: Group): Promise<number>;
  gradientOf(this: void, parameters: Float32Array, group: Group): Promise<Float32Array>;
}

/** The mean cross-entropy of a group's right answers, over the receiver's whole vocabulary. */
export async function objective(receiver: LanguageModel, widths: Widths): Promise<Objective> {
  const { layers, below } = middleOf(receiver);
  const answers = wordTokens(receiver, SIGNALS);
  const [query] = await layers.states([receiver.tokenize(QUERY)], below);
  const through = (bridge: MiddleBridge, group: Group): tf.Tensor2D[] =>
    group.map((states) => read(bridge, query, resample(bridge, states)));
  const statesOf = (parameters: Float32Array, group: Group): Float32Array[][] =>
    evaluate(() => through(bridgeOf(tensorsOf(widths, parameters)), group));
  return {
    async lossOf(parameters, group) {
      const logits = await layers.finish(statesOf(parameters, group), below);
      return mean(logits.map((row, signal) => logSumExp(row) - row[answers[signal]]));
    },
    async gradientOf(parameters, group) {
      const atStates = await layers.gradients(statesOf(parameters, group), below, (logits, signal) => {
        const total = logSumExp(logits);
        return logits.map(
          (logit, id) => (exp(logit - total) - Number(id === answers[signal])) / group.length,
        );
      });
      const gradientsOf = tf.grads((...tensors) => tf.concat(through(bridgeOf(tensors), group)));
      const [[flat]] = evaluate(() => {
        const gradients = gradientsOf(tensorsOf(widths, parameters), matrixOf(atStates.flat()));
        return [
          tf.concat(
            gradients.map((gradient) => tf.reshape<tf.Rank.R2>(gradient, [1, -1])),
            1,
          ),
        ];
      });
      return flat;
    },
  };
}

function logSumExp(logits: Float32Array): number {
  const highest = logits.reduce((a, b) => Math.max(a, b));
  return highest + log(logits.reduce((total, logit) => total + exp(logit - highest), 0));
}
