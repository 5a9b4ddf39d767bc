import { HIDDEN, type Network } from "../networks.ts";
import { BLOCK, type Part, TrainedLinear } from "./linear.ts";
import type { Wasm } from "./wasm.ts";

/** An array of rows in the kernels' memory. */
export class Rows {
  /** In bytes. */
  readonly stride: number;
  private readonly address: number;

  constructor(wasm: Wasm, count: number, width: number) {
    this.stride = 4 * width;
    this.address = wasm.allocate(count * width);
  }

  at(row: number): number {
    return this.address + row * this.stride;
  }
}

/** A network that keeps the activations of `capacity` rows, so that its backward pass recomputes nothing. */
export class TrainedNetwork {
  readonly layers: TrainedLinear[];
  readonly outputs: Rows;
  /** [BLOCK, width]: where `backward` expects the loss's gradient at the outputs. */
  readonly outputSlopes: Rows;
  private readonly first: Rows;
  private readonly second: Rows;
  private readonly firstSlopes: number;
  private readonly secondSlopes: number;

  /** `part` says how the first layer's leading inputs are laid out. */
  constructor(
    private readonly wasm: Wasm,
    network: Network,
    capacity: number,
    private readonly part: Part,
  ) {
    this.layers = network.map((layer) => new TrainedLinear(wasm, layer));
    this.first = new Rows(wasm, capacity, HIDDEN);
    this.second = new Rows(wasm, capacity, HIDDEN);
    this.outputs = new Rows(wasm, capacity, this.layers[2].width);
    this.outputSlopes = new Rows(wasm, BLOCK, this.layers[2].width);
    this.firstSlopes = wasm.allocate(BLOCK * HIDDEN);
    this.secondSlopes = wasm.allocate(BLOCK * HIDDEN);
  }

  /** Applies the first layer, and returns its sums' address so that a further part can be added. */
  begin(input: number, row: number, rows: number): number {
    this.layers[0].forward(this.first.at(row), input, rows, this.part);
    return this.first.at(row);
  }

  /** Applies the rest, and returns the outputs' address. */
  finish(row: number, rows: number): number {
    this.wasm.kernels.tanh(this.first.at(row), rows * HIDDEN);
    this.layers[1].hidden(this.second.at(row), this.first.at(row), rows);
    this.layers[2].forward(this.outputs.at(row), this.second.at(row), rows);
    return this.outputs.at(row);
  }

  forward(input: number, row: number, rows: number): number {
    this.begin(input, row, rows);
    return this.finish(row, rows);
  }

  /** Adds at most BLOCK rows to the gradient, and returns the address of the slopes at the first layer's sums. */
  backward(input: number, row: number, rows: number): number {
    this.through(this.layers[2], this.outputSlopes.at(0), this.second.at(row), this.secondSlopes, rows);
    this.through(this.layers[1], this.secondSlopes, this.first.at(row), this.firstSlopes, rows);
    this.layers[0].accumulate(this.firstSlopes, input, rows, this.part);
    return this.firstSlopes;
  }

  /** Back through a layer and the tanh that feeds it. */
  private through(layer: TrainedLinear, slopes: number, input: number, out: number, rows: number): void {
    layer.accumulate(slopes, input, rows);
    layer.backward(out, slopes, rows);
    this.wasm.kernels.tanhBackward(out, input, rows * HIDDEN);
  }
}
