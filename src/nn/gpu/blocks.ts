import { sum } from "../../stats/describe.ts";
import type { Layer, Network } from "../network.ts";

/** A workgroup takes this many rows through a network together, with this many threads. */
export const TILE = 32;
export const THREADS = 256;
/** A thread computes one quad (four numbers) of two rows, so no layer can be wider than this. */
export const MOST_QUADS = (2 * THREADS) / TILE;

export function quadsOf(numbers: number): number {
  return Math.ceil(numbers / 4);
}

/** Weights as [inputs, outputs] blocks of 4 × 4, padded with zeros. All three numbers count quads. */
export interface Matrix {
  at: number;
  inputs: number;
  outputs: number;
}

export interface LinearBlocks {
  /** Two where the layer's inputs come in two parts. */
  matrices: Matrix[];
  /** The quad where its bias starts. */
  bias: number;
}

/** Where the parameters of some networks lie on a GPU. */
export class BlockLayout {
  /** The length of one set of parameters, in quads. */
  readonly quads: number;
  private readonly linears = new Map<string, LinearBlocks>();
  /** Where each of the CPU's parameters lies. */
  private readonly places: Int32Array;

  /** `fed` says how many of a network's last inputs come from another network, and not from observations. */
  constructor(networks: Network[], fed: Partial<Record<string, number>> = {}) {
    this.places = new Int32Array(Math.max(...networks.map(({ end }) => end)));
    let at = 0;
    for (const { name, layers } of networks) {
      for (const layer of layers.filter(({ kind }) => kind === "linear")) {
        const second = layer === layers[0] ? fed[name] : undefined;
        at = this.place(layer, second ? [layer.inputs - second, second] : [layer.inputs], at);
      }
    }
    this.quads = at;
  }

  blocksOf({ name }: Layer): LinearBlocks {
    return this.linears.get(name) as LinearBlocks;
  }

  /** Lays out sets of parameters one after another. */
  pack(sets: Float32Array[]): Float32Array {
    const { places, quads } = this;
    const packed = new Float32Array(4 * quads * sets.length);
    for (const [set, parameters] of sets.entries()) {
      for (let i = 0; i < places.length; i++) packed[4 * quads * set + places[i]] = parameters[i];
    }
    return packed;
  }

  unpack(packed: Float32Array, set: number): Float32Array {
    const { places, quads } = this;
    const parameters = new Float32Array(places.length);
    for (let i = 0; i < places.length; i++) parameters[i] = packed[4 * quads * set + places[i]];
    return parameters;
  }

  /** Returns the quad after the layer's last. */
  private place(layer: Layer, parts: number[], at: number): number {
    const outputs = quadsOf(layer.outputs);
    const matrices = parts.map((width, part): Matrix => {
      const matrix = { at, inputs: quadsOf(width), outputs };
      const first = layer.start + sum(parts.slice(0, part));
      for (let output = 0; output < layer.outputs; output++) {
        for (let input = 0; input < width; input++) {
          const block = (input >> 2) * outputs + (output >> 2);
          this.places[first + output * layer.inputs + input] =
            4 * at + 16 * block + 4 * (input & 3) + (output & 3);
        }
      }
      at += 4 * matrix.inputs * outputs;
      return matrix;
    });
    for (let output = 0; output < layer.outputs; output++) {
      this.places[layer.end - layer.outputs + output] = 4 * at + output;
    }
    this.linears.set(layer.name, { matrices, bias: at });
    return at + outputs;
  }
}
