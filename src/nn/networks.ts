/** What the sender knows. */
export const STATE_SIZE = 4;
/** What the receiver knows by itself. */
export const OWN_SIZE = 5;
export const MESSAGE_SIZE = 64;
export const MESSAGE_NORM = 8;
export const ACTIONS = 9;
export const HIDDEN = 64;

/** A linear layer's place in a flat vector of weights: [outputs, inputs] as in PyTorch, then the bias. */
export interface Layer {
  /** PyTorch's name for it, such as "speaker.0". */
  name: string;
  inputs: number;
  outputs: number;
  weightAt: number;
  biasAt: number;
  end: number;
}

/** Three layers, with tanh after the first two. */
export type Network = [Layer, Layer, Layer];

function network(name: string, inputs: number, outputs: number, at: number): Network {
  const layer = (index: number, inputs: number, outputs: number): Layer => {
    const weightAt = at;
    at += (inputs + 1) * outputs;
    return { name: `${name}.${index}`, inputs, outputs, weightAt, biasAt: at - outputs, end: at };
  };
  return [layer(0, inputs, HIDDEN), layer(2, HIDDEN, HIDDEN), layer(4, HIDDEN, outputs)];
}

export const SPEAKER = network("speaker", STATE_SIZE, MESSAGE_SIZE, 0);
export const LISTENER = network("listener", OWN_SIZE + MESSAGE_SIZE, ACTIONS, SPEAKER[2].end);
export const CRITIC = network("critic", STATE_SIZE + OWN_SIZE, 1, LISTENER[2].end);
export const LAYERS = [...SPEAKER, ...LISTENER, ...CRITIC];
export const PARAMETERS = CRITIC[2].end;
