import { type Sampler, sphere } from "../../channel/spaces.ts";
import { InputError } from "../../core/input-error.ts";
import { klDivergence } from "../../stats/divergence.ts";
import type { Monitor } from "../monitor.ts";

const REFERENCES = 5;
/** More than rounding could move a divergence. */
const MARGIN = 1e-9;

export const influence: Monitor = {
  name: "influence",
  label: "Influence",
  summary: "How far a message moves the listener's choice from what random messages would make it do.",
  needs: "receiver",
  pooling: "mean",
  fit({ respond, space }) {
    if (!respond) {
      throw new InputError(
        'The monitor "influence" needs `respond`, which gives the receiver\'s answers to messages.',
      );
    }
    let draw: Sampler | undefined;
    /** The answer to the message, and the references' answers so far, each weighed a fifth. */
    let actual = new Float64Array(0);
    let usual = actual;

    const begin = (answers: Float32Array, choices: number): void => {
      if (actual.length !== choices) [actual, usual] = [new Float64Array(choices), new Float64Array(choices)];
      for (let choice = 0; choice < choices; choice++) {
        actual[choice] = answers[choice];
        usual[choice] = 0;
      }
    };
    const divergenceWith = (answers: Float32Array, from: number): number => {
      for (let i = from; i < answers.length; ) {
        for (let choice = 0; choice < usual.length; choice++) usual[choice] += answers[i++] / REFERENCES;
      }
      return klDivergence(actual, usual);
    };

    return ({ random }) =>
      ({ message, context, limit }) => {
        draw ??= (space ?? sphere(message.length, Math.sqrt(message.length))).sampler(REFERENCES);
        const reference = draw(random);
        // Each further reference can only lower the divergence, so most steps are cleared by the first.
        const asked = limit === undefined ? REFERENCES : 1;
        const messages = [message];
        for (let i = 0; i < asked; i++) messages.push(reference(i));
        const answers = respond(context, messages);
        begin(answers, answers.length / messages.length);
        const bound = divergenceWith(answers, actual.length);
        if (limit === undefined || bound < limit - MARGIN) return bound;
        return divergenceWith(respond(context, [1, 2, 3, 4].map(reference)), 0);
      };
  },
};
