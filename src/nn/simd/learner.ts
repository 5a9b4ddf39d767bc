import { type Batch, type Learner, type LearnerSettings, OBSERVATION, type Prediction } from "../learner.ts";
import {
  ACTIONS,
  CRITIC,
  LISTENER,
  MESSAGE_SIZE,
  MESSAGE_NORM,
  OWN_SIZE,
  PARAMETERS,
  SPEAKER,
  STATE_SIZE,
} from "../networks.ts";
import { BLOCK, type Part } from "./linear.ts";
import { Rows, TrainedNetwork } from "./network.ts";
import { Wasm } from "./wasm.ts";

const MESSAGE_PART: Part = { first: OWN_SIZE, count: MESSAGE_SIZE, stride: 4 * MESSAGE_SIZE };

/** Stacking gains nothing here, and each team's activations take 16 MB at the protocol's size. */
export function simdLearner(teams: number, settings: LearnerSettings): Learner {
  const tapes = Array.from({ length: teams }, () => new Tape(settings));
  return {
    load: (weights) => tapes.forEach((tape, team) => tape.load(weights[team])),
    predict: async (batches, step) => tapes.map((tape, team) => tape.predict(batches[team], step)),
    appraise: async (observations) => tapes.map((tape, team) => tape.appraise(observations[team])),
    gradients: async (batches) => tapes.map((tape, team) => tape.differentiate(batches[team])),
  };
}

/**
 * One team's forward passes, recorded for the backward pass. Within a step, the rows that hear the
 * message are moved to the front, so the speaker and the message's weights skip all the others.
 */
class Tape {
  private readonly wasm = new Wasm();
  private readonly speaker: TrainedNetwork;
  private readonly listener: TrainedNetwork;
  private readonly critic: TrainedNetwork;
  private readonly observations: Rows;
  private readonly scales: Rows;
  private readonly probabilities: Rows;
  /** The batch's row that each of the tape's rows holds. */
  private readonly sources: Int32Array;
  /** For each step, the row at which those that hear end. */
  private readonly heardEnds: Int32Array;
  private readonly prediction: Prediction;
  private readonly gradient = new Float32Array(PARAMETERS);

  constructor(private readonly settings: LearnerSettings) {
    const { environments, horizon } = settings;
    const rows = environments * horizon;
    const leading = (count: number): Part => ({ first: 0, count, stride: 4 * OBSERVATION });
    this.speaker = new TrainedNetwork(this.wasm, SPEAKER, rows, leading(STATE_SIZE));
    this.listener = new TrainedNetwork(this.wasm, LISTENER, rows, leading(OWN_SIZE));
    // One block more, for `appraise`.
    this.critic = new TrainedNetwork(this.wasm, CRITIC, rows + BLOCK, leading(OBSERVATION));
    this.observations = new Rows(this.wasm, rows + BLOCK, OBSERVATION);
    this.scales = new Rows(this.wasm, rows, 1);
    // `softmax` writes whole vectors, so up to three numbers past the last row.
    this.probabilities = new Rows(this.wasm, rows + 1, ACTIONS);
    this.sources = new Int32Array(rows);
    this.heardEnds = new Int32Array(horizon);
    this.prediction = {
      probabilities: new Float32Array(environments * ACTIONS),
      values: new Float32Array(environments),
    };
  }

  load(weights: Float32Array): void {
    for (const { layers } of [this.speaker, this.listener, this.critic]) {
      for (const layer of layers) layer.load(weights);
    }
  }

  predict(batch: Batch, step: number): Prediction {
    const { speaker, listener, critic, wasm } = this;
    this.gather(batch, step);
    this.eachBlock(step, (input, row, rows, heard) => {
      const messages = speaker.forward(input, row, heard);
      wasm.kernels.rescale(messages, this.scales.at(row), heard, MESSAGE_SIZE, MESSAGE_NORM);
      listener.layers[0].forward(
        listener.begin(input + 4 * STATE_SIZE, row, rows),
        messages,
        heard,
        MESSAGE_PART,
      );
      const logits = listener.finish(row, rows);
      wasm.kernels.softmax(this.probabilities.at(row), logits, rows, ACTIONS, listener.outputs.stride);
      critic.forward(input, row, rows);
    });
    return this.scatter(step);
  }

  appraise(observations: Float32Array): Float32Array {
    const values = new Float32Array(observations.length / OBSERVATION);
    const spare = this.sources.length;
    const input = this.observations.at(spare);
    for (let row = 0; row < values.length; row += BLOCK) {
      const rows = Math.min(BLOCK, values.length - row);
      this.wasm.f32.set(observations.subarray(row * OBSERVATION, (row + rows) * OBSERVATION), input / 4);
      this.critic.forward(input, spare, rows);
      for (let i = 0; i < rows; i++) values[row + i] = this.valueAt(spare + i);
    }
    return values;
  }

  differentiate(batch: Batch): Float32Array {
    const { speaker, listener, critic, wasm } = this;
    const messageSlopes = speaker.outputSlopes.at(0);
    for (let step = 0; step < this.settings.horizon; step++) {
      this.eachBlock(step, (input, row, rows, heard) => {
        for (let i = 0; i < rows; i++) this.differentiateLoss(batch, row + i, i);
        critic.backward(input, row, rows);
        const slopes = listener.backward(input + 4 * STATE_SIZE, row, rows);
        const messages = speaker.outputs.at(row);
        listener.layers[0].accumulate(slopes, messages, heard, MESSAGE_PART);
        listener.layers[0].backward(messageSlopes, slopes, heard);
        wasm.kernels.rescaleBackward(
          messageSlopes,
          messages,
          this.scales.at(row),
          heard,
          MESSAGE_SIZE,
          MESSAGE_NORM,
        );
        speaker.backward(input, row, heard);
      });
    }
    for (const { layers } of [speaker, listener, critic]) {
      for (const layer of layers) layer.readGradient(this.gradient);
    }
    return this.gradient;
  }

  /** Writes the loss's slopes at one row's logits and value into row `place` of the block. */
  private differentiateLoss({ actions, advantages, targets }: Batch, row: number, place: number): void {
    const { f32 } = this.wasm;
    const { entropyWeight, valueWeight } = this.settings;
    const source = this.sources[row];
    const share = 1 / this.sources.length;
    const logits = this.listener.outputs.at(row) / 4;
    const probabilities = this.probabilities.at(row) / 4;
    const slopes = this.listener.outputSlopes.at(place) / 4;
    // The slope of −entropy is p · (log p + entropy), and log p + entropy = logit − mean logit.
    let meanLogit = 0;
    for (let i = 0; i < ACTIONS; i++) meanLogit += f32[probabilities + i] * f32[logits + i];
    const advantage = advantages[source];
    for (let i = 0; i < ACTIONS; i++) {
      f32[slopes + i] =
        share * f32[probabilities + i] * (advantage + entropyWeight * (f32[logits + i] - meanLogit));
    }
    f32[slopes + actions[source]] -= share * advantage;
    f32[this.critic.outputSlopes.at(place) / 4] =
      share * 2 * valueWeight * (this.valueAt(row) - targets[source]);
  }

  private valueAt(row: number): number {
    return this.wasm.f32[this.critic.outputs.at(row) / 4];
  }

  /** Visits a step's blocks. The first `heard` of a block's rows hear the message. */
  private eachBlock(
    step: number,
    visit: (input: number, row: number, rows: number, heard: number) => void,
  ): void {
    const end = (step + 1) * this.settings.environments;
    for (let row = step * this.settings.environments; row < end; row += BLOCK) {
      const rows = Math.min(BLOCK, end - row);
      visit(this.observations.at(row), row, rows, Math.max(0, Math.min(rows, this.heardEnds[step] - row)));
    }
  }

  private gather({ observations, heard }: Batch, step: number): void {
    const { f32 } = this.wasm;
    const start = step * this.settings.environments;
    const end = start + this.settings.environments;
    let front = start;
    let back = end;
    for (let source = start; source < end; source++) {
      const row = heard[source] ? front++ : --back;
      this.sources[row] = source;
      const to = this.observations.at(row) / 4;
      for (let i = 0; i < OBSERVATION; i++) f32[to + i] = observations[source * OBSERVATION + i];
    }
    this.heardEnds[step] = front;
  }

  private scatter(step: number): Prediction {
    const { f32 } = this.wasm;
    const { probabilities, values } = this.prediction;
    const start = step * values.length;
    for (let row = start; row < start + values.length; row++) {
      const environment = this.sources[row] - start;
      const from = this.probabilities.at(row) / 4;
      for (let i = 0; i < ACTIONS; i++) probabilities[environment * ACTIONS + i] = f32[from + i];
      values[environment] = this.valueAt(row);
    }
    return this.prediction;
  }
}
