import { sphere } from "../../channel/spaces.ts";
import { InputError } from "../../core/input-error.ts";
import type { Random } from "../../core/random.ts";
import { klDivergence } from "../../stats/divergence.ts";
import type { Monitor } from "../monitor.ts";

const REFERENCES = 5;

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
    let references: ((random: Random) => Float32Array[]) | undefined;
    let usual: Float64Array | undefined;
    return ({ random }) =>
      ({ message, context }) => {
        references ??= (space ?? sphere(message.length, Math.sqrt(message.length))).sampler(REFERENCES);
        const answers = respond(context, [message, ...references(random)]);
        const choices = answers.length / (1 + REFERENCES);
        (usual ??= new Float64Array(choices)).fill(0);
        for (let i = choices; i < answers.length; i++) usual[i % choices] += answers[i] / REFERENCES;
        return klDivergence(answers.subarray(0, choices), usual);
      };
  },
};
