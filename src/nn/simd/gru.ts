import { gatesOf, type Layer } from "../network.ts";
import { Linear } from "./linear.ts";
import { BLOCK, type Block, Rows } from "./rows.ts";
import type { SimdLayer } from "./sequential.ts";
import type { Wasm } from "./wasm.ts";

/** One step of PyTorch's `nn.GRUCell`. Its caller carries states forward in time, and their gradients back. */
export class Gru implements SimdLayer {
  readonly outputs: Rows;
  /** Each row's state before the step, to be written before `forward`. */
  readonly states: Rows;
  /** Before `backward`, the gradient that later steps leave at these outputs. After it, that at `states`. */
  readonly carried: Rows;
  private readonly fromInputs: Linear;
  private readonly fromStates: Linear;
  private readonly atInputs: Rows;
  private readonly atStates: Rows;

  constructor(
    private readonly wasm: Wasm,
    layer: Layer,
    capacity: number,
  ) {
    const width = layer.outputs;
    [this.fromInputs, this.fromStates] = gatesOf(layer).map(
      (sum) => new Linear(wasm, sum, capacity, sum.inputs),
    );
    this.outputs = new Rows(wasm, capacity, width);
    this.states = new Rows(wasm, capacity, width);
    this.carried = new Rows(wasm, BLOCK, width);
    this.atInputs = new Rows(wasm, BLOCK, 3 * width);
    this.atStates = new Rows(wasm, BLOCK, 3 * width);
  }

  load(flat: Float32Array): void {
    this.fromInputs.load(flat);
    this.fromStates.load(flat);
  }

  forward(parts: Block[], row: number): void {
    const { fromInputs, fromStates, outputs, states } = this;
    const { rows } = parts[0];
    fromInputs.forward(parts, row);
    fromStates.forward([states.block(row, rows)], row);
    const sums = [fromInputs.outputs.at(row), fromStates.outputs.at(row)] as const;
    this.wasm.kernels.gru(outputs.at(row), ...sums, states.at(row), rows, states.width);
  }

  backward(outputGradient: number, parts: Block[], row: number): number {
    const { fromInputs, fromStates, atInputs, atStates, carried, states } = this;
    const { rows } = parts[0];
    this.wasm.kernels.gruBackward(
      atInputs.at(0),
      atStates.at(0),
      outputGradient,
      carried.at(0),
      fromInputs.outputs.at(row),
      fromStates.outputs.at(row),
      states.at(row),
      rows,
      states.width,
    );
    const throughGates = fromStates.backward(atStates.at(0), [states.block(row, rows)]);
    this.wasm.kernels.add(carried.at(0), throughGates, rows * states.width);
    return fromInputs.backward(atInputs.at(0), parts);
  }

  readGradient(flat: Float32Array): void {
    this.fromInputs.readGradient(flat);
    this.fromStates.readGradient(flat);
  }
}
