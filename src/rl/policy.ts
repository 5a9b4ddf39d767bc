import { remembered } from "../core/remembered.ts";
import { BLOCK, Rows } from "../nn/simd/rows.ts";
import { Sequential } from "../nn/simd/sequential.ts";
import { Wasm } from "../nn/simd/wasm.ts";
import type { World } from "../worlds/world.ts";
import { architectureOf, type Team } from "./architecture.ts";

/** A team at play. Each result is a fresh array unless `out` is given, and no row depends on the others. */
export interface Policy {
  /** What speakers see, [rows, inputs], to their messages, [rows, dims]. */
  speak(inputs: Float32Array): Float32Array;
  /**
   * What a listener knows and then what it hears, [rows, inputs], to probabilities, [rows, actions]. One with
   * a GRU takes `memory`, [rows, width], a step on.
   */
  act(inputs: Float32Array, out?: Float32Array, memory?: Float32Array): Float32Array;
}

/** So few numbers are copied sooner one by one than through a new view. */
const FEW = 64;

/** The one small memory in which all of a world's policies take turns. */
class Networks {
  private readonly wasm = new Wasm();
  private readonly speaker: Sequential;
  private readonly listener: Sequential;
  private readonly speakerInputs: Rows;
  private readonly listenerInputs: Rows;
  private readonly probabilities: Rows;
  private loaded: Team | undefined;

  constructor(world: World) {
    const { speaker, listener } = architectureOf(world);
    const unpadded = (rows: number, columns: number): Rows => new Rows(this.wasm, rows, columns, columns);
    this.speaker = new Sequential(this.wasm, speaker, BLOCK);
    this.listener = new Sequential(this.wasm, listener, BLOCK);
    this.speakerInputs = unpadded(BLOCK, speaker.inputs);
    this.listenerInputs = unpadded(BLOCK, listener.inputs);
    this.probabilities = unpadded(BLOCK, listener.outputs);
  }

  use(team: Team): this {
    if (team !== this.loaded) for (const network of [this.speaker, this.listener]) network.load(team);
    this.loaded = team;
    return this;
  }

  speak(inputs: Float32Array): Float32Array {
    const { speaker, speakerInputs } = this;
    return this.inBlocks(inputs, speakerInputs, speaker.outputs, (rows) =>
      speaker.forward([speakerInputs.block(0, rows)], 0),
    );
  }

  act(inputs: Float32Array, out?: Float32Array, memory?: Float32Array): Float32Array {
    const { listener, listenerInputs, probabilities, wasm } = this;
    const { gru } = listener;
    const compute = (rows: number, first: number): void => {
      const width = gru?.states.width ?? 0;
      const own =
        gru && (memory?.subarray(first * width, (first + rows) * width) ?? new Float32Array(rows * width));
      if (own) wasm.f32.set(own, gru.states.at(0) / 4);
      const logits = listener.forward([listenerInputs.block(0, rows)], 0);
      if (own) own.set(wasm.floats(gru.outputs.at(0), own.length));
      wasm.kernels.softmax(probabilities.at(0), logits, rows, probabilities.columns, listener.outputs.stride);
    };
    return this.inBlocks(inputs, listenerInputs, probabilities, compute, out);
  }

  /** Takes `values` a block at a time through `compute`, which reads `from` and writes `to`. */
  private inBlocks(
    values: Float32Array,
    from: Rows,
    to: Rows,
    compute: (rows: number, first: number) => void,
    results: Float32Array = new Float32Array((values.length / from.columns) * to.columns),
  ): Float32Array {
    const count = values.length / from.columns;
    for (let row = 0; row < count; row += BLOCK) {
      const rows = Math.min(BLOCK, count - row);
      const block =
        rows === count ? values : values.subarray(row * from.columns, (row + rows) * from.columns);
      this.wasm.f32.set(block, from.at(0) / 4);
      compute(rows, row);
      if (rows * to.columns <= FEW) {
        const { f32 } = this.wasm;
        for (let i = 0, at = row * to.columns; i < rows; i++) {
          for (let j = to.at(i) / 4, end = j + to.columns; j < end; j++) results[at++] = f32[j];
        }
        continue;
      }
      const together = to.width === to.columns ? rows : 1;
      for (let i = 0; i < rows; i += together) {
        results.set(this.wasm.floats(to.at(i), together * to.columns), (row + i) * to.columns);
      }
    }
    return results;
  }
}

const shared = new WeakMap<World, Networks>();

/** Copies the weights, so later changes to them do not reach the policy. */
export function loadPolicy(world: World, weights: Team): Policy {
  const networks = remembered(shared, world, () => new Networks(world));
  const team = weights.slice();
  return {
    speak: (inputs) => networks.use(team).speak(inputs),
    act: (inputs, out, memory) => networks.use(team).act(inputs, out, memory),
  };
}

/** Inverse-CDF sampling from row `row` of probabilities [rows, actions]. */
export function sampleAction(
  probabilities: Float32Array,
  row: number,
  actions: number,
  uniform: number,
): number {
  let cumulative = 0;
  for (let action = 0; action < actions - 1; action++) {
    cumulative += probabilities[row * actions + action];
    if (uniform <= cumulative) return action;
  }
  return actions - 1;
}
