import { BLOCK, type Block, Rows } from "../nn/simd/rows.ts";
import { Sequential } from "../nn/simd/sequential.ts";
import { Wasm } from "../nn/simd/wasm.ts";
import { listenerCount, observationLayout, type World } from "../worlds/world.ts";
import type { ActorCritic, Batch, OutputGradient, RolloutSize } from "./actor-critic.ts";
import { architectureOf, memoryWidth, type Team } from "./architecture.ts";

/** For so few numbers, a loop is quicker than `set` on a new view. */
const FEW = 32;

/** Up to BLOCK listeners at one step, with the rows of the speakers whom they hear and of the critic. */
interface Slice {
  row: number;
  rows: number;
  /** The first so many of them hear anything. */
  hearing: number;
  firstSpoken: number;
  spoken: number;
  firstValued: number;
  valued: number;
}

/**
 * Records its forward passes for the backward pass. Within a step, the listeners who hear anything are moved to
 * the front, and only live links are spoken on, so a blackout costs neither the speaker nor its weights.
 */
export class SimdActorCritic implements ActorCritic {
  private readonly wasm = new Wasm();
  private readonly speaker: Sequential;
  private readonly listener: Sequential;
  private readonly critic: Sequential;
  private readonly layout: ReturnType<typeof observationLayout>;
  private readonly inputs: Record<"speaker" | "listener" | "critic", Rows>;
  /** How many messages each listener hears, and their mean. */
  private readonly counts: Rows;
  private readonly means: Rows;
  private readonly probabilities: Rows;
  private readonly gradientAt: Record<"logits" | "values" | "messages" | "memory", Rows>;
  private readonly listeners: number;
  /** The links into one listener. */
  private readonly links: number;
  /** The batch's [step, environment, listener] that each of the listener's rows holds. */
  private readonly sources: Int32Array;
  /** The batch's [step, environment] that each of the critic's holds. */
  private readonly valueSources: Int32Array;
  private readonly gradient: Float32Array;
  private slices: Slice[] = [];

  constructor(
    world: World,
    private readonly size: RolloutSize,
  ) {
    const { wasm } = this;
    const { speaker, listener, critic } = architectureOf(world);
    const unpadded = (count: number, columns: number): Rows => new Rows(wasm, count, columns, columns);
    this.listeners = listenerCount(world);
    this.links = world.speakers.length / this.listeners;
    const steps = size.environments * size.horizon;
    const rows = steps * this.listeners;
    this.layout = observationLayout(world);
    this.speaker = new Sequential(wasm, speaker, rows * this.links);
    this.listener = new Sequential(wasm, listener, rows, speaker.outputs);
    // One block more, for `valuesOf`.
    this.critic = new Sequential(wasm, critic, steps + BLOCK);
    this.inputs = {
      speaker: unpadded(rows * this.links, speaker.inputs),
      listener: unpadded(rows, listener.inputs - speaker.outputs),
      critic: unpadded(steps + BLOCK, critic.inputs),
    };
    this.counts = unpadded(rows, 1);
    this.means = new Rows(wasm, rows, speaker.outputs);
    this.probabilities = unpadded(BLOCK, listener.outputs);
    this.gradientAt = {
      logits: new Rows(wasm, BLOCK, listener.outputs),
      values: new Rows(wasm, BLOCK, 1),
      messages: new Rows(wasm, BLOCK * this.links, speaker.outputs),
      memory: new Rows(wasm, size.environments * this.listeners, memoryWidth(world)),
    };
    this.sources = new Int32Array(rows);
    this.valueSources = new Int32Array(steps);
    this.gradient = new Float32Array(critic.end);
  }

  load(team: Team): void {
    for (const network of [this.speaker, this.listener, this.critic]) network.load(team);
    this.slices = [];
  }

  async predict(batch: Batch, step: number): Promise<void> {
    const { speaker, listener, critic, means, probabilities, inputs, wasm } = this;
    const count = this.size.environments * this.listeners;
    const end = (step + 1) * count;
    if (step === 0) {
      batch.memory.set(batch.firstMemory);
      batch.said.fill(0);
    }
    this.arrange(batch, step * count, end);
    for (let row = step * count; row < end; row += BLOCK) {
      const slice = this.gather(batch, row, Math.min(BLOCK, end - row));
      const { rows, hearing, firstSpoken, spoken, firstValued, valued } = slice;
      for (let first = firstSpoken; first < firstSpoken + spoken; first += BLOCK) {
        speaker.forward([inputs.speaker.block(first, Math.min(BLOCK, firstSpoken + spoken - first))], first);
      }
      const messages = speaker.outputs.at(firstSpoken);
      wasm.kernels.meanOfGroups(means.at(row), messages, this.counts.at(row), hearing, means.width);
      this.recall(batch, slice);
      const logits = listener.forward(this.listenerInputs(slice), row);
      wasm.kernels.softmax(probabilities.at(0), logits, rows, probabilities.columns, listener.outputs.stride);
      critic.forward([inputs.critic.block(firstValued, valued)], firstValued);
      this.scatter(batch, slice);
      this.slices.push(slice);
    }
  }

  async valuesOf(observations: Float32Array): Promise<Float32Array> {
    const { critic, inputs, layout, wasm } = this;
    const values = new Float32Array(observations.length / layout.width);
    const spare = this.valueSources.length;
    for (let row = 0; row < values.length; row += BLOCK) {
      const rows = Math.min(BLOCK, values.length - row);
      for (let i = 0; i < rows; i++)
        this.put(inputs.critic, spare + i, observations, (row + i) * layout.width + layout.critic);
      critic.forward([inputs.critic.block(spare, rows)], spare);
      for (let i = 0; i < rows; i++) values[row + i] = wasm.f32[critic.outputs.at(spare + i) / 4];
    }
    return values;
  }

  async backpropagate({ fresh }: Batch, outputs: OutputGradient): Promise<Float32Array> {
    const { speaker, listener, critic, inputs, wasm } = this;
    const { logits, values, messages, memory } = this.gradientAt;
    wasm.floats(memory.at(0), this.size.environments * this.listeners * memory.width).fill(0);
    // Back through time, and no further than this rollout.
    for (const slice of listener.gru ? this.slices.toReversed() : this.slices) {
      const { row, rows, hearing, firstSpoken, spoken, firstValued, valued } = slice;
      for (let i = 0; i < valued; i++)
        this.put(values, i, outputs.values, this.valueSources[firstValued + i]);
      critic.backward(values.at(0), [inputs.critic.block(firstValued, valued)], firstValued);

      for (let i = 0; i < rows; i++)
        this.put(logits, i, outputs.logits, this.sources[row + i] * logits.columns);
      const carried = listener.gru?.carried;
      for (let i = 0; carried && i < rows; i++) this.move(carried, i, memory, this.placeOf(row + i));
      const atMeans = listener.backward(logits.at(0), this.listenerInputs(slice), row);
      for (let i = 0; carried && i < rows; i++) {
        if (fresh[this.stepOf(row + i)]) this.clear(memory, this.placeOf(row + i));
        else this.move(memory, this.placeOf(row + i), carried, i);
      }

      wasm.kernels.meanOfGroupsBackward(
        messages.at(0),
        atMeans,
        this.counts.at(row),
        hearing,
        messages.width,
      );
      outputs.said?.forEach((slope, token) => {
        for (let i = 0; i < spoken; i++) wasm.f32[messages.at(i) / 4 + token] += slope;
      });
      for (let done = 0; done < spoken; done += BLOCK) {
        const first = firstSpoken + done;
        speaker.backward(
          messages.at(done),
          [inputs.speaker.block(first, Math.min(BLOCK, spoken - done))],
          first,
        );
      }
    }
    for (const network of [speaker, listener, critic]) network.readGradient(this.gradient);
    return this.gradient;
  }

  private listenerInputs({ row, rows, hearing }: Slice): Block[] {
    return [this.inputs.listener.block(row, rows), this.means.block(row, hearing)];
  }

  /** The [step, environment] of one of the listener's rows. */
  private stepOf(row: number): number {
    return Math.floor(this.sources[row] / this.listeners);
  }

  /** Its [environment, listener]. */
  private placeOf(row: number): number {
    return this.sources[row] % (this.size.environments * this.listeners);
  }

  /** Orders a step's rows. The order of the gradient's sums follows it, and so does every bit of a team. */
  private arrange({ live }: Batch, start: number, end: number): void {
    const { links } = this;
    for (let source = start, front = start, back = end; source < end; source++) {
      let count = 0;
      for (let link = 0; link < links; link++) count += live[source * links + link];
      const row = count > 0 ? front++ : --back;
      this.sources[row] = source;
      this.wasm.f32[this.counts.at(row) / 4] = count;
    }
  }

  private gather({ observations, live, noise }: Batch, first: number, rows: number): Slice {
    const { inputs, layout, links, speaker } = this;
    const before = this.slices.at(-1);
    const firstValued = before ? before.firstValued + before.valued : 0;
    const slice = {
      row: first,
      rows,
      hearing: 0,
      firstSpoken: first * links,
      spoken: 0,
      firstValued,
      valued: 0,
    };
    for (let row = first; row < first + rows; row++) {
      const source = this.sources[row];
      const own = source % this.listeners;
      const start = this.stepOf(row) * layout.width;
      this.put(inputs.listener, row, observations, start + layout.listener + own * inputs.listener.columns);
      // A team has one value, which goes with its first listener.
      if (own === 0) {
        this.valueSources[firstValued + slice.valued] = this.stepOf(row);
        this.put(inputs.critic, firstValued + slice.valued++, observations, start + layout.critic);
      }
      if (this.wasm.f32[this.counts.at(row) / 4] > 0) slice.hearing++;
      for (let link = 0; link < links; link++) {
        if (!live[source * links + link]) continue;
        const to = slice.firstSpoken + slice.spoken++;
        this.put(inputs.speaker, to, observations, start + (own * links + link) * inputs.speaker.columns);
        if (speaker.noise)
          this.put(speaker.noise, to, noise, (source * links + link) * speaker.noise.columns);
      }
    }
    return slice;
  }

  private recall({ memory, fresh }: Batch, { row: first, rows }: Slice): void {
    const states = this.listener.gru?.states;
    for (let row = first; states && row < first + rows; row++) {
      if (fresh[this.stepOf(row)]) this.clear(states, row);
      else this.put(states, row, memory, this.placeOf(row) * states.columns);
    }
  }

  private scatter(batch: Batch, { row, rows, firstSpoken, spoken, firstValued, valued }: Slice): void {
    const { speaker, listener, critic, probabilities } = this;
    const { f32 } = this.wasm;
    for (let token = 0; token < batch.said.length; token++) {
      for (let i = firstSpoken; i < firstSpoken + spoken; i++)
        batch.said[token] += f32[speaker.outputs.at(i) / 4 + token];
    }
    const remembered = listener.gru?.outputs;
    for (let i = 0; i < rows; i++) {
      const at = this.sources[row + i] * probabilities.columns;
      this.get(listener.outputs, row + i, batch.logits, at);
      this.get(probabilities, i, batch.probabilities, at);
      if (remembered) this.get(remembered, row + i, batch.memory, this.placeOf(row + i) * remembered.columns);
    }
    for (let i = firstValued; i < firstValued + valued; i++)
      this.get(critic.outputs, i, batch.values, this.valueSources[i]);
  }

  private put(rows: Rows, row: number, from: Float32Array, at: number): void {
    const { f32 } = this.wasm;
    if (rows.columns > FEW) f32.set(from.subarray(at, at + rows.columns), rows.at(row) / 4);
    else for (let i = rows.at(row) / 4, end = i + rows.columns; i < end; i++) f32[i] = from[at++];
  }

  private get(rows: Rows, row: number, to: Float32Array, at: number): void {
    const { f32 } = this.wasm;
    if (rows.columns > FEW) to.set(this.wasm.floats(rows.at(row), rows.columns), at);
    else for (let i = rows.at(row) / 4, end = i + rows.columns; i < end; i++) to[at++] = f32[i];
  }

  private move(to: Rows, toRow: number, from: Rows, fromRow: number): void {
    this.wasm.f32.copyWithin(to.at(toRow) / 4, from.at(fromRow) / 4, from.at(fromRow + 1) / 4);
  }

  private clear(rows: Rows, row: number): void {
    this.wasm.f32.fill(0, rows.at(row) / 4, rows.at(row + 1) / 4);
  }
}
