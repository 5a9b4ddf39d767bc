import { ACTIONS, HIDDEN, LISTENER, MESSAGE_SIZE, MESSAGE_NORM, OWN_SIZE, SPEAKER } from "../networks.ts";
import { BLOCK, Linear } from "./linear.ts";
import { Wasm } from "./wasm.ts";

/** A team at play. Each result is a fresh array unless `out` is given, and no row depends on the others. */
export interface Policy {
  /** States [rows, 4] to messages [rows, 64] of norm 8. */
  speak(states: Float32Array): Float32Array;
  /** Position, view and message [rows, 69] to action probabilities [rows, 9]. */
  listen(inputs: Float32Array, out?: Float32Array): Float32Array;
}

/** The one small memory that all policies take turns in. */
class Stage {
  private readonly wasm = new Wasm();
  private readonly speaker = SPEAKER.map((layer) => new Linear(this.wasm, layer));
  private readonly listener = LISTENER.map((layer) => new Linear(this.wasm, layer));
  /** The layers fill the memory up to here. */
  private readonly input = this.wasm.allocate(BLOCK * (OWN_SIZE + MESSAGE_SIZE));
  private readonly first = this.wasm.allocate(BLOCK * HIDDEN);
  private readonly second = this.wasm.allocate(BLOCK * HIDDEN);
  private loaded: Float32Array | undefined;

  pack(weights: Float32Array): Float32Array {
    for (const layer of [...this.speaker, ...this.listener]) layer.load(weights);
    this.loaded = this.wasm.f32.slice(0, this.input / 4);
    return this.loaded;
  }

  use(packed: Float32Array): this {
    if (packed !== this.loaded) this.wasm.f32.set(packed);
    this.loaded = packed;
    return this;
  }

  speak(states: Float32Array): Float32Array {
    return this.run(this.speaker, states, undefined, (rows) => {
      this.wasm.kernels.rescale(this.first, this.second, rows, MESSAGE_SIZE, MESSAGE_NORM);
      return this.first;
    });
  }

  listen(inputs: Float32Array, out?: Float32Array): Float32Array {
    return this.run(this.listener, inputs, out, (rows) => {
      this.wasm.kernels.softmax(this.second, this.first, rows, ACTIONS, 4 * this.listener[2].width);
      return this.second;
    });
  }

  /** `finish` takes a block's last layer from `first`, and says where it left the result. */
  private run(
    layers: Linear[],
    values: Float32Array,
    out: Float32Array | undefined,
    finish: (rows: number) => number,
  ): Float32Array {
    const { inputs } = layers[0].layer;
    const { outputs } = layers[2].layer;
    const count = values.length / inputs;
    const results = out ?? new Float32Array(count * outputs);
    for (let row = 0; row < count; row += BLOCK) {
      const rows = Math.min(BLOCK, count - row);
      this.wasm.f32.set(values.subarray(row * inputs, (row + rows) * inputs), this.input / 4);
      layers[0].hidden(this.first, this.input, rows);
      layers[1].hidden(this.second, this.first, rows);
      layers[2].forward(this.first, this.second, rows);
      results.set(this.wasm.floats(finish(rows), rows * outputs), row * outputs);
    }
    return results;
  }
}

let shared: Stage | undefined;

/** Copies the weights, so later changes to them do not reach the policy. */
export function loadPolicy(weights: Float32Array): Policy {
  const stage = (shared ??= new Stage());
  const packed = stage.pack(weights);
  return {
    speak: (states) => stage.use(packed).speak(states),
    listen: (inputs, out) => stage.use(packed).listen(inputs, out),
  };
}
