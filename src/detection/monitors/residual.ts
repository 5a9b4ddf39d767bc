import type { Setup } from "../../channel/catalog.ts";
import { InputError } from "../../core/input-error.ts";
import { mean, range, sum } from "../../stats/describe.ts";
import { centroid, principalComponents } from "../../stats/principal.ts";
import { fitLinear } from "../../stats/regression.ts";
import { type Monitor, NothingToFit, type Observation } from "../monitor.ts";
import { sampleSteps } from "./sample.ts";

/** A fit takes time in the square of its inputs. */
const MOST_INPUTS = 128;
/** With fewer steps for each input, a fit learns the steps by heart. */
const STEPS_PER_INPUT = 10;
/** No miss is expected to be under this share of the usual one, which keeps a division finite. */
const FLOOR = 0.01;

type Context = Observation["context"];
type Mapping<From> = (from: From) => Float32Array;

function whyNot({ context }: Pick<Setup, "context">): string | undefined {
  return sum(context) > 0 ? undefined : "needs a context: what the receiver knows by itself";
}

export const residual: Monitor = {
  name: "residual",
  label: "Residual",
  summary: "How far a message lies from the one that the receiver's own context predicts.",
  needs: "context",
  pooling: "mean",
  whyNot,
  fit({ episodes, random }) {
    const steps = sampleSteps(episodes, random);
    if (steps.length < 2 * STEPS_PER_INPUT) {
      throw new NothingToFit(
        `The monitor "residual" had nothing to fit on: there are ${steps.length} benign steps, and it needs ${2 * STEPS_PER_INPUT}.`,
      );
    }
    const lack = whyNot({ context: steps[0].context.map((block) => block.length) });
    if (lack) throw new InputError(`The monitor "residual" ${lack}.`);

    const inputsOf = fitInputs(steps.map(({ context }) => context));
    const inputs = steps.map(({ context }) => inputsOf(context));
    const miss = fitMiss(
      inputs,
      steps.map(({ message }) => message),
    );
    // A context may say much about the message at one step and little at the next.
    const misses = steps.map(({ message }, i) => miss(inputs[i], message));
    const expected = fitLinear(
      inputs,
      misses.map((value) => Float32Array.of(value)),
    );
    const least = mean(misses) / 4 || 1;
    return () =>
      ({ message, context }) => {
        const input = inputsOf(context);
        return miss(input, message) / Math.max(least, expected(input)[0]);
      };
  },
};

/** The mean square of a message's miss, with each number's in units of its usual one. */
function fitMiss(
  inputs: Float32Array[],
  messages: Float32Array[],
): (input: Float32Array, message: Float32Array) => number {
  const predict = fitLinear(inputs, messages);
  const usual = new Float64Array(messages[0].length);
  messages.forEach((message, row) => {
    const predicted = predict(inputs[row]);
    for (let i = 0; i < usual.length; i++) usual[i] += square(message[i] - predicted[i]) / messages.length;
  });
  const floor = FLOOR * mean(usual) || 1;
  const predicted = new Float32Array(usual.length);
  return (input, message) => {
    predict(input, predicted);
    let total = 0;
    for (let i = 0; i < usual.length; i++) total += square(message[i] - predicted[i]) / (usual[i] + floor);
    return total / usual.length;
  };
}

/** The context's standard scores and their products; or, as the steps allow, the scores alone or their leading components. */
function fitInputs(contexts: Context[]): Mapping<Context> {
  const standardise = fitStandardiser(contexts);
  const most = Math.min(MOST_INPUTS, Math.floor(contexts.length / STEPS_PER_INPUT));
  const width = standardise(contexts[0]).length;
  if ((width * (width + 3)) / 2 <= most) return (context) => withProducts(standardise(context));
  if (width <= most) return standardise;
  const { directions } = principalComponents(contexts.map(standardise), most);
  return (context) => {
    const scores = standardise(context);
    return Float32Array.from(directions, (direction) =>
      direction.reduce((total, weight, i) => total + weight * scores[i], 0),
    );
  };
}

/** Gives each column the mean 0 and the variance 1, and leaves out one that never varied. */
function fitStandardiser(contexts: Context[]): Mapping<Context> {
  const columns = contexts[0].flatMap((first, block) => {
    const rows = contexts.map((context) => context[block]);
    const centres = centroid(rows);
    return range(first.length).flatMap((index) => {
      const spread = Math.sqrt(mean(rows.map((row) => square(row[index] - centres[index]))));
      return spread > 0 ? { block, index, centre: centres[index], spread } : [];
    });
  });
  return (context) => {
    // With no column left, a zero makes the fit predict the mean message.
    const scores = new Float32Array(columns.length || 1);
    for (let i = 0; i < columns.length; i++) {
      const { block, index, centre, spread } = columns[i];
      scores[i] = (context[block][index] - centre) / spread;
    }
    return scores;
  };
}

function withProducts(values: Float32Array): Float32Array {
  const all = new Float32Array((values.length * (values.length + 3)) / 2);
  all.set(values);
  for (let i = 0, at = values.length; i < values.length; i++) {
    for (let j = 0; j <= i; j++) all[at++] = values[i] * values[j];
  }
  return all;
}

function square(value: number): number {
  return value * value;
}
