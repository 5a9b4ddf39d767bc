import { BLOCK, type Block, Rows } from "../nn/simd/rows.ts";
import { Sequential } from "../nn/simd/sequential.ts";
import { Wasm } from "../nn/simd/wasm.ts";
import { observationLayout, type World } from "../worlds/world.ts";
import type { ActorCritic, Batch, OutputGradient, RolloutSize } from "./actor-critic.ts";
import { architectureOf, type Team } from "./architecture.ts";

/** Up to BLOCK rows of one step. The first `hearing` of them hear the `spoken` messages from `firstSpoken` on. */
interface Slice {
  row: number;
  rows: number;
  hearing: number;
  firstSpoken: number;
  spoken: number;
}

/**
 * Records its forward passes for the backward pass. Within a step, the rows that hear anything are moved to
 * the front, and only live links are spoken on, so a blackout costs neither the speaker nor its weights.
 */
export class SimdActorCritic implements ActorCritic {
  private readonly wasm = new Wasm();
  private readonly speaker: Sequential;
  private readonly listener: Sequential;
  private readonly critic: Sequential;
  private readonly layout: ReturnType<typeof observationLayout>;
  private readonly observations: Rows;
  private readonly speakerInputs: Rows;
  /** How many messages each row hears, and their mean. */
  private readonly counts: Rows;
  private readonly means: Rows;
  private readonly probabilities: Rows;
  private readonly gradientAt: Record<"logits" | "values" | "messages", Rows>;
  /** The batch's row that each of these rows holds. */
  private readonly sources: Int32Array;
  private readonly gradient: Float32Array;
  private slices: Slice[] = [];

  constructor(
    private readonly world: World,
    private readonly size: RolloutSize,
  ) {
    const { wasm } = this;
    const { speaker, listener, critic } = architectureOf(world);
    const rows = size.environments * size.horizon;
    const links = world.speakers.length;
    this.layout = observationLayout(world);
    this.speaker = new Sequential(wasm, speaker, rows * links);
    this.listener = new Sequential(wasm, listener, rows, speaker.outputs);
    // One block more, for `valuesOf`.
    this.critic = new Sequential(wasm, critic, rows + BLOCK);
    this.observations = new Rows(wasm, rows + BLOCK, this.layout.width, this.layout.width);
    this.speakerInputs = new Rows(wasm, rows * links, speaker.inputs, speaker.inputs);
    this.counts = new Rows(wasm, rows, 1, 1);
    this.means = new Rows(wasm, rows, speaker.outputs);
    this.probabilities = new Rows(wasm, BLOCK, listener.outputs, listener.outputs);
    this.gradientAt = {
      logits: new Rows(wasm, BLOCK, listener.outputs),
      values: new Rows(wasm, BLOCK, 1),
      messages: new Rows(wasm, BLOCK * links, speaker.outputs),
    };
    this.sources = new Int32Array(rows);
    this.gradient = new Float32Array(critic.end);
  }

  load(team: Team): void {
    for (const network of [this.speaker, this.listener, this.critic]) network.load(team);
    this.slices = [];
  }

  async predict(batch: Batch, step: number): Promise<void> {
    const { speaker, listener, critic, means, probabilities, speakerInputs, wasm } = this;
    const { environments } = this.size;
    const end = (step + 1) * environments;
    this.arrange(batch, step);
    for (let row = step * environments; row < end; row += BLOCK) {
      const slice = this.gather(batch, row, Math.min(BLOCK, end - row));
      const { rows, hearing, firstSpoken, spoken } = slice;
      for (let first = firstSpoken; first < firstSpoken + spoken; first += BLOCK) {
        speaker.forward([speakerInputs.block(first, Math.min(BLOCK, firstSpoken + spoken - first))], first);
      }
      const messages = speaker.outputs.at(firstSpoken);
      wasm.kernels.meanOfGroups(means.at(row), messages, this.counts.at(row), hearing, means.width);
      const logits = listener.forward(this.listenerInputs(slice), row);
      wasm.kernels.softmax(probabilities.at(0), logits, rows, probabilities.columns, listener.outputs.stride);
      critic.forward(this.criticInputs(row, rows), row);
      this.scatter(batch, slice);
      this.slices.push(slice);
    }
  }

  async valuesOf(observations: Float32Array): Promise<Float32Array> {
    const { width } = this.layout;
    const values = new Float32Array(observations.length / width);
    const spare = this.sources.length;
    for (let row = 0; row < values.length; row += BLOCK) {
      const rows = Math.min(BLOCK, values.length - row);
      this.wasm.f32.set(
        observations.subarray(row * width, (row + rows) * width),
        this.observations.at(spare) / 4,
      );
      this.critic.forward(this.criticInputs(spare, rows), spare);
      for (let i = 0; i < rows; i++) values[row + i] = this.wasm.f32[this.critic.outputs.at(spare + i) / 4];
    }
    return values;
  }

  async backpropagate(_: Batch, outputs: OutputGradient): Promise<Float32Array> {
    const { speaker, listener, critic, speakerInputs, wasm } = this;
    const { logits, values, messages } = this.gradientAt;
    for (const slice of this.slices) {
      const { row, rows, hearing, firstSpoken, spoken } = slice;
      for (let i = 0; i < rows; i++) {
        const source = this.sources[row + i];
        copy(wasm.f32, logits.at(i) / 4, outputs.logits, source * logits.columns, logits.columns);
        wasm.f32[values.at(i) / 4] = outputs.values[source];
      }
      critic.backward(values.at(0), this.criticInputs(row, rows), row);
      const atMeans = listener.backward(logits.at(0), this.listenerInputs(slice), row);
      wasm.kernels.meanOfGroupsBackward(
        messages.at(0),
        atMeans,
        this.counts.at(row),
        hearing,
        messages.width,
      );
      for (let done = 0; done < spoken; done += BLOCK) {
        const first = firstSpoken + done;
        speaker.backward(
          messages.at(done),
          [speakerInputs.block(first, Math.min(BLOCK, spoken - done))],
          first,
        );
      }
    }
    for (const network of [speaker, listener, critic]) network.readGradient(this.gradient);
    return this.gradient;
  }

  private listenerInputs({ row, rows, hearing }: Slice): Block[] {
    const { listener, critic } = this.layout;
    return [this.observed(row, rows, listener, critic), this.means.block(row, hearing)];
  }

  private criticInputs(row: number, rows: number): Block[] {
    return [this.observed(row, rows, this.layout.critic, this.layout.width)];
  }

  private observed(row: number, rows: number, from: number, to: number): Block {
    const { observations } = this;
    return {
      address: observations.at(row) + 4 * from,
      rows,
      columns: to - from,
      stride: observations.stride,
    };
  }

  /** Orders a step's rows. The order of the gradient's sums follows it, and so does every bit of a team. */
  private arrange({ live }: Batch, step: number): void {
    const links = this.world.speakers.length;
    const start = step * this.size.environments;
    const end = start + this.size.environments;
    for (let source = start, front = start, back = end; source < end; source++) {
      let count = 0;
      for (let link = 0; link < links; link++) count += live[source * links + link];
      const row = count > 0 ? front++ : --back;
      this.sources[row] = source;
      this.wasm.f32[this.counts.at(row) / 4] = count;
    }
  }

  private gather({ observations, live }: Batch, first: number, rows: number): Slice {
    const { f32 } = this.wasm;
    const { width } = this.layout;
    const { columns } = this.speakerInputs;
    const links = this.world.speakers.length;
    const slice = { row: first, rows, hearing: 0, firstSpoken: first * links, spoken: 0 };
    for (let row = first; row < first + rows; row++) {
      const source = this.sources[row];
      copy(f32, this.observations.at(row) / 4, observations, source * width, width);
      if (f32[this.counts.at(row) / 4] > 0) slice.hearing++;
      for (let link = 0; link < links; link++) {
        if (!live[source * links + link]) continue;
        const to = this.speakerInputs.at(slice.firstSpoken + slice.spoken++) / 4;
        copy(f32, to, observations, source * width + link * columns, columns);
      }
    }
    return slice;
  }

  private scatter(batch: Batch, { row, rows }: Slice): void {
    const { f32 } = this.wasm;
    const actions = this.probabilities.columns;
    for (let i = 0; i < rows; i++) {
      const source = this.sources[row + i];
      copy(batch.logits, source * actions, f32, this.listener.outputs.at(row + i) / 4, actions);
      copy(batch.probabilities, source * actions, f32, this.probabilities.at(i) / 4, actions);
      batch.values[source] = f32[this.critic.outputs.at(row + i) / 4];
    }
  }
}

/** For a few numbers, quicker than `set` on a new view. */
function copy(to: Float32Array, toAt: number, from: Float32Array, fromAt: number, count: number): void {
  for (let i = 0; i < count; i++) to[toAt + i] = from[fromAt + i];
}
