import type { Layer, Network } from "../network.ts";
import { type BlockLayout, type Matrix, MOST_QUADS, quadsOf, THREADS } from "./blocks.ts";

// Writes a network's passes as calls of tile.wgsl. Each layer's output stays in a variable for the way back.

/** What one layer adds to each part of a kernel. */
interface Lines {
  variables?: string[];
  /** Sets the layer's output. */
  forward: string[];
  /** Takes `delta` from the layer's output to its input. */
  backward: string[];
  store?: string[];
}

/** The variables that hold a layer's input and output. The first layer reads the tile's column `inputs`. */
interface Place {
  input?: string;
  output: string;
}

/** Gives the blocks of gradients to threads. Narrow layers share a variable, each on threads of its own. */
class Accumulators {
  private readonly taken: number[] = [];

  constructor(
    private readonly name: string,
    private readonly type: string,
  ) {}

  take(threads: number): { sum: string; first: string } {
    const fitting = this.taken.findIndex((count) => count + threads <= THREADS);
    const index = fitting < 0 ? this.taken.push(0) - 1 : fitting;
    const first = this.taken[index];
    this.taken[index] += threads;
    return { sum: `${this.name}${index}`, first: `${first}u` };
  }

  get variables(): string[] {
    return this.taken.map((_, index) => `${this.name}${index}: ${this.type}`);
  }
}

interface Context {
  layout: BlockLayout;
  matrixSums: Accumulators;
  biasSums: Accumulators;
}

const literal = ({ at, inputs, outputs }: Matrix): string => `Matrix(${at}u, ${inputs}u, ${outputs}u)`;

function linear(layer: Layer, { input, output }: Place, { layout, matrixSums, biasSums }: Context): Lines {
  const { matrices, bias } = layout.blocksOf(layer);
  const quads = `${quadsOf(layer.outputs)}u`;
  const ofBias = biasSums.take(quadsOf(layer.outputs));
  const terms = matrices.map((matrix, part) => ({
    matrix: literal(matrix),
    column: input && part === matrices.length - 1 ? "ACTIVATIONS" : "inputs",
    ...matrixSums.take(matrix.inputs * matrix.outputs),
  }));
  const products = terms.map(({ matrix, column }) => `multiply(${matrix}, ${column})`);
  return {
    forward: [
      ...(input ? [`share(ACTIVATIONS, ${input});`] : []),
      `${output} = bias(${bias}u, ${quads}) + ${products.join(" + ")};`,
    ],
    backward: [
      input ? `shareBoth(${input}, delta);` : "share(DELTAS, delta);",
      ...terms.map(
        ({ sum, first, matrix, column }) => `addMatrixGradient(&${sum}, ${first}, ${matrix}, ${column});`,
      ),
      `addBiasGradient(&${ofBias.sum}, ${ofBias.first}, ${quads});`,
      ...(input ? [`delta = multiplyBackward(${terms[terms.length - 1].matrix});`] : []),
    ],
    store: [
      ...terms.map(({ sum, first, matrix }) => `storeMatrixGradient(part, ${sum}, ${first}, ${matrix});`),
      `storeBiasGradient(part, ${ofBias.sum}, ${ofBias.first}, ${bias}u, ${quads});`,
    ],
  };
}

type Writer<Kind> = (layer: Layer & { kind: Kind }, place: Place, context: Context) => Lines;

const WRITERS: { [Kind in Layer["kind"]]?: Writer<Kind> } = {
  linear,
  tanh: (_, { input, output }) => ({
    forward: [`${output} = tanhForward(${input});`],
    backward: [`delta = tanhBackward(delta, ${output});`],
  }),
  sphere({ outputs, norm }, { input, output }) {
    const [factors, size] = [`${output}_factors`, `${quadsOf(outputs)}u, ${norm}`];
    return {
      variables: [`${factors}: vec2f`],
      forward: [
        `${factors} = sphereFactors(${input}, ${size});`,
        `${output} = scaleRows(${input}, ${factors});`,
      ],
      backward: [`delta = sphereBackward(delta, ${output}, ${factors}, ${size});`],
    };
  },
};

/** Why `networksWgsl` cannot write this network, if it cannot. The last `fed` of its inputs are another's outputs. */
export function whyNoWgsl({ name, layers, inputs }: Network, fed = 0): string | undefined {
  const unknown = layers.find(({ kind }) => !WRITERS[kind]);
  if (unknown) return `The ${name}'s ${unknown.kind} layer has no GPU kernel.`;
  const widest = Math.max(inputs - fed, ...layers.map(({ outputs }) => outputs));
  return widest > 4 * MOST_QUADS
    ? `The ${name} has a layer ${widest} wide, and the GPU's kernels take at most ${4 * MOST_QUADS}.`
    : undefined;
}

/**
 * For each network, `NAMEForward(inputs)` and `NAMEBackward(inputs, atOutputs)`, where `inputs` is a column of
 * the tile. A network that another feeds also reads `NAME_fed`, and its backward pass returns the gradient
 * there. `store` has `storeGradient(part)`, for what the backward passes have summed.
 */
export function networksWgsl(networks: Network[], layout: BlockLayout): Record<"passes" | "store", string> {
  const matrixSums = new Accumulators("matrixSum", "mat4x4f");
  const biasSums = new Accumulators("biasSum", "vec4f");
  const variables: string[] = [];
  const stores: string[] = [];
  const passes = networks.flatMap(({ name, layers }) => {
    const fed = layout.blocksOf(layers[0]).matrices.length > 1 ? [`${name}_fed`] : [];
    const outputs = layers.map((_, index) => `${name}_${index}`);
    const lines = layers.map((layer, index) =>
      (WRITERS[layer.kind] as Writer<Layer["kind"]>)(
        layer,
        { input: index > 0 ? outputs[index - 1] : fed[0], output: outputs[index] },
        { layout, matrixSums, biasSums },
      ),
    );
    variables.push(...[...fed, ...outputs].map((variable) => `${variable}: Pair`));
    variables.push(...lines.flatMap((layer) => layer.variables ?? []));
    stores.push(...lines.flatMap(({ store = [] }) => store));
    return [
      wgslFunction(`${name}Forward(inputs: u32) -> Pair`, [
        ...lines.flatMap(({ forward }) => forward),
        `return ${outputs.at(-1)};`,
      ]),
      wgslFunction(`${name}Backward(inputs: u32, atOutputs: Pair) -> Pair`, [
        "var delta = atOutputs;",
        ...lines.toReversed().flatMap(({ backward }) => backward),
        "return delta;",
      ]),
    ];
  });
  const declarations = [...variables, ...matrixSums.variables, ...biasSums.variables].map(
    (variable) => `var<private> ${variable};`,
  );
  return {
    passes: [...declarations, ...passes].join("\n"),
    store: wgslFunction("storeGradient(part: u32)", stores),
  };
}

function wgslFunction(signature: string, body: string[]): string {
  return `fn ${signature} {\n  ${body.join("\n  ")}\n}`;
}
