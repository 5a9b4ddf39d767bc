import type { Layer, Network } from "../network.ts";
import { Gru } from "./gru.ts";
import { Linear } from "./linear.ts";
import { type Block, Rows } from "./rows.ts";
import type { Wasm } from "./wasm.ts";

/**
 * A layer on the SIMD kernels. Its input may come in parts that lie side by side; a later part may have
 * fewer rows than the first, and then counts as zeros in the rest. `row` says where the outputs are kept.
 */
export interface SimdLayer {
  readonly outputs: Rows;
  forward(parts: Block[], row: number): void;
  /** Adds these rows to its parameters' gradient. Takes and gives the address of a gradient of the loss. */
  backward(outputGradient: number, parts: Block[], row: number): number;
  /** Takes its parameters from the flat vector, and clears their gradient. */
  load?(flat: Float32Array): void;
  readGradient?(flat: Float32Array): void;
}

/** Works in place, on the outputs of the layer before. */
function tanh({ kernels }: Wasm, outputs: Rows): SimdLayer {
  return {
    outputs,
    forward: ([{ address, rows }]) => kernels.tanh(address, rows * outputs.width),
    backward(gradient, [{ address, rows }]) {
      kernels.tanhBackward(gradient, address, rows * outputs.width);
      return gradient;
    },
  };
}

/** Works in place too. */
function sphere(wasm: Wasm, outputs: Rows, capacity: number, norm: number): SimdLayer {
  const scales = new Rows(wasm, capacity, 1, 1);
  return {
    outputs,
    forward: ([{ address, rows }], row) =>
      wasm.kernels.rescale(address, scales.at(row), rows, outputs.width, norm),
    backward(gradient, [{ address, rows }], row) {
      wasm.kernels.rescaleBackward(gradient, address, scales.at(row), rows, outputs.width, norm);
      return gradient;
    },
  };
}

/** Works in place too. Where nobody writes `noise`, it takes the likeliest choice. */
function choice(wasm: Wasm, outputs: Rows, noise: Rows, capacity: number): SimdLayer {
  const { columns, stride } = outputs;
  // The softmax runs a few numbers past its last row.
  const soft = new Rows(wasm, capacity + 3, columns, columns);
  return {
    outputs,
    forward: ([{ address, rows }], row) =>
      wasm.kernels.choose(address, noise.at(row), soft.at(row), rows, columns, stride),
    backward(gradient, [{ rows }], row) {
      wasm.kernels.chooseBackward(gradient, soft.at(row), rows, columns, stride);
      return gradient;
    },
  };
}

/** A network that keeps the activations of `capacity` rows, so that its backward pass recomputes nothing. */
export class Sequential {
  readonly outputs: Rows;
  /** Its layer with a state, if it has one. */
  gru?: Gru;
  /** What its `choice` layer adds to each row, if it has one. */
  noise?: Rows;
  private readonly layers: SimdLayer[] = [];

  /** `backward` goes on to the network's last `fed` inputs. */
  constructor(wasm: Wasm, network: Network, capacity: number, fed = 0) {
    const build = (layer: Layer, before?: SimdLayer): SimdLayer => {
      if (layer.kind === "linear") return new Linear(wasm, layer, capacity, before ? layer.inputs : fed);
      if (!before) throw new Error(`${layer.name} must follow a linear layer.`);
      if (layer.kind === "gru") return (this.gru = new Gru(wasm, layer, capacity));
      if (layer.kind === "choice") {
        this.noise = new Rows(wasm, capacity, layer.outputs, layer.outputs);
        return choice(wasm, before.outputs, this.noise, capacity);
      }
      return layer.kind === "tanh"
        ? tanh(wasm, before.outputs)
        : sphere(wasm, before.outputs, capacity, layer.norm);
    };
    for (const layer of network.layers) this.layers.push(build(layer, this.layers.at(-1)));
    this.outputs = this.layers[this.layers.length - 1].outputs;
  }

  load(flat: Float32Array): void {
    for (const layer of this.layers) layer.load?.(flat);
  }

  /** Gives the outputs' address. */
  forward(parts: Block[], row: number): number {
    this.layers.forEach((layer, depth) => layer.forward(this.inputOf(depth, parts, row), row));
    return this.outputs.at(row);
  }

  /** For at most BLOCK rows. It overwrites `outputGradient`, and gives the address of the fed inputs'. */
  backward(outputGradient: number, parts: Block[], row: number): number {
    return this.layers.reduceRight(
      (gradient, layer, depth) => layer.backward(gradient, this.inputOf(depth, parts, row), row),
      outputGradient,
    );
  }

  readGradient(flat: Float32Array): void {
    for (const layer of this.layers) layer.readGradient?.(flat);
  }

  private inputOf(depth: number, parts: Block[], row: number): Block[] {
    return depth === 0 ? parts : [this.layers[depth - 1].outputs.block(row, parts[0].rows)];
  }
}
