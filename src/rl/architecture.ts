import { randomStream } from "../core/random.ts";
import { initialise, type Network, perceptron, sequential } from "../nn/network.ts";
import { sum } from "../stats/describe.ts";
import type { World } from "../worlds/world.ts";

/** A team's three networks. Their parameters follow one another in one flat vector. */
export interface Architecture {
  speaker: Network;
  /** Reads what the listener knows by itself, then the mean of its messages. Gives logits. */
  listener: Network;
  critic: Network;
}

/** The parameters of speaker, listener and (unless its file had none) critic. */
export type Team = Float32Array;

export function architectureOf({ sizes, message }: World): Architecture {
  const { hidden } = sizes;
  const speaker = sequential("speaker", sizes.speaker, [
    ...perceptron(hidden, message.dims, 1),
    message.head,
  ]);
  // A small head makes every action about as likely at first.
  const policy = perceptron(hidden, sizes.actions, 0.01);
  const listener = sequential("listener", sum(sizes.listener) + message.dims, policy, speaker.end);
  const critic = sequential("critic", sizes.critic, perceptron(hidden, 1, 1), listener.end);
  return { speaker, listener, critic };
}

export function untrainedTeam(world: World, seed: number): Team {
  const { speaker, listener, critic } = architectureOf(world);
  const random = randomStream(seed, "weights");
  const team = new Float32Array(critic.end);
  for (const network of [speaker, listener, critic]) initialise(network, team, random);
  return team;
}
