import { randomStream } from "../core/random.ts";
import { initialise, type LayerSpec, type Network, perceptron, sequential } from "../nn/network.ts";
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

/** How many numbers a listener carries from one step to the next. The kernels take them in fours. */
export function memoryWidth({ memory, sizes: { hidden } }: World): number {
  return memory ? 4 * Math.ceil(hidden[hidden.length - 1] / 4) : 0;
}

/** With memory, a GRU takes the last hidden layer's place, or follows the only one. */
function listenerLayers(world: World): LayerSpec[] {
  const { hidden, actions } = world.sizes;
  // A small head makes every action about as likely at first.
  const layers = (widths: readonly number[]): LayerSpec[] => perceptron(widths, actions, 0.01);
  if (!world.memory) return layers(hidden);
  const before = hidden.slice(0, Math.max(1, hidden.length - 1));
  return layers(before).toSpliced(-1, 0, { kind: "gru", outputs: memoryWidth(world) });
}

export function architectureOf(world: World): Architecture {
  const { sizes, message } = world;
  const { hidden } = sizes;
  // Logits must outweigh the Gumbel noise from the start, or no listener learns to heed a token.
  const gain = message.head.kind === "choice" ? 4 : 1;
  const speaker = sequential("speaker", sizes.speaker, [
    ...perceptron(hidden, message.dims, gain),
    message.head,
  ]);
  const policy = listenerLayers(world);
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
