import type { Random } from "../core/random.ts";

/** What a network is made of, whichever engine runs it. */
export type LayerSpec =
  | { kind: "linear"; outputs: number; gain: number }
  | { kind: "tanh" }
  /** Scales each row to a fixed length. */
  | { kind: "sphere"; norm: number }
  /** One-hot at the greatest of its inputs plus noise, with the softmax's gradient: straight-through Gumbel-softmax. */
  | { kind: "choice" }
  /** PyTorch's `nn.GRUCell`. `outputs` is a multiple of 4. */
  | { kind: "gru"; outputs: number };

/** A layer in its network. Its parameters lie in one flat vector, from `start` to `end`. */
export type Layer = LayerSpec & {
  /** PyTorch's name for it in an `nn.Sequential`, such as "speaker.0". */
  name: string;
  inputs: number;
  outputs: number;
  start: number;
  end: number;
};

export interface Network {
  name: string;
  layers: Layer[];
  inputs: number;
  outputs: number;
  /** Where its parameters end, and the next network's may start. */
  end: number;
}

/** One named array of parameters, shaped as in PyTorch. */
export interface Tensor {
  name: string;
  shape: number[];
  start: number;
  end: number;
}

export function sequential(name: string, inputs: number, specs: LayerSpec[], start = 0): Network {
  let outputs = inputs;
  let end = start;
  const layers = specs.map((spec, index): Layer => {
    const before = { inputs: outputs, start: end };
    if (spec.kind === "linear") end += (outputs + 1) * spec.outputs;
    if (spec.kind === "gru") end += (outputs + spec.outputs + 2) * 3 * spec.outputs;
    if ("outputs" in spec) outputs = spec.outputs;
    return { ...spec, ...before, name: `${name}.${index}`, outputs, end };
  });
  return { name, layers, inputs, outputs, end };
}

/** Hidden layers with tanh, then a linear head. */
export function perceptron(hidden: readonly number[], outputs: number, headGain: number): LayerSpec[] {
  return [
    ...hidden.flatMap((width): LayerSpec[] => [
      { kind: "linear", outputs: width, gain: Math.SQRT2 },
      { kind: "tanh" },
    ]),
    { kind: "linear", outputs, gain: headGain },
  ];
}

type LinearLayer = Layer & { kind: "linear" };

/** A GRU's two linear maps to its three gates: from its inputs, and from its state. */
export function gatesOf({ name, inputs, outputs, start, end }: Layer): LinearLayer[] {
  const gates = { kind: "linear", gain: 1, name, outputs: 3 * outputs } as const;
  const middle = start + (inputs + 1) * gates.outputs;
  return [
    { ...gates, inputs, start, end: middle },
    { ...gates, inputs: outputs, start: middle, end },
  ];
}

function linearMapsOf(layer: Layer): LinearLayer[] {
  return layer.kind === "gru" ? gatesOf(layer) : layer.kind === "linear" ? [layer] : [];
}

export function tensorsOf(layer: Layer): Tensor[] {
  return linearMapsOf(layer).flatMap(({ name, inputs, outputs, start, end }, place) => {
    const suffix = layer.kind === "gru" ? ["_ih", "_hh"][place] : "";
    return [
      { name: `${name}.weight${suffix}`, shape: [outputs, inputs], start, end: end - outputs },
      { name: `${name}.bias${suffix}`, shape: [outputs], start: end - outputs, end },
    ];
  });
}

/** Writes a network's orthogonal weights. Its biases stay zero. */
export function initialise({ layers }: Network, weights: Float32Array, random: Random): void {
  for (const layer of layers.flatMap(linearMapsOf)) {
    const { inputs, outputs, start, gain } = layer;
    const basis = orthonormal(Math.min(inputs, outputs), Math.max(inputs, outputs), random);
    for (let output = 0; output < outputs; output++) {
      for (let input = 0; input < inputs; input++) {
        const entry = outputs <= inputs ? basis[output][input] : basis[input][output];
        weights[start + output * inputs + input] = gain * entry;
      }
    }
  }
}

/** Gram-Schmidt on normal draws, which is uniform over such sets of vectors. */
function orthonormal(count: number, dims: number, random: Random): Float64Array[] {
  const basis: Float64Array[] = [];
  while (basis.length < count) {
    const vector = new Float64Array(dims);
    for (let i = 0; i < dims; i++) vector[i] = random.normal();
    for (const earlier of basis) {
      const along = dot(vector, earlier);
      for (let i = 0; i < dims; i++) vector[i] -= along * earlier[i];
    }
    const norm = Math.sqrt(dot(vector, vector));
    for (let i = 0; i < dims; i++) vector[i] /= norm;
    basis.push(vector);
  }
  return basis;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
