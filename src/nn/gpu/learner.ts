import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import { type Batch, type Learner, type LearnerSettings, OBSERVATION, type Prediction } from "../learner.ts";
import {
  ACTIONS,
  CRITIC,
  LAYERS,
  LISTENER,
  MESSAGE_NORM,
  type Network,
  OWN_SIZE,
  PARAMETERS,
  SPEAKER,
  STATE_SIZE,
} from "../networks.ts";

/** Rows of all teams differentiated at once. Autodiff keeps some fifty tensors of 64 floats for each. */
const CHUNK_ROWS = 32_768;

/** For each of LAYERS, its weight [teams, outputs, inputs] and then its bias [teams, 1, outputs]. */
type Parameters = tf.Tensor[];

/** Runs on tfjs's current backend. Teams share a batch axis, so they share every dispatch and read-back. */
export class TfjsLearner implements Learner {
  private parameters: Parameters = [];

  constructor(
    private readonly settings: LearnerSettings,
    private readonly chunkRows = CHUNK_ROWS,
  ) {}

  load(weights: Float32Array[]): void {
    tf.dispose(this.parameters);
    this.parameters = LAYERS.flatMap(({ inputs, outputs, weightAt, biasAt }) => [
      stack(weights, weightAt, outputs, inputs),
      stack(weights, biasAt, 1, outputs),
    ]);
  }

  async predict(batches: Batch[], step: number): Promise<Prediction[]> {
    const { environments } = this.settings;
    const results = await readTeams(() => {
      const { logits, values } = forward(this.parameters, batches, step * environments, environments);
      return joinTeams([tf.softmax(logits), values]);
    });
    return results.map((result) => ({
      probabilities: result.subarray(0, environments * ACTIONS),
      values: result.subarray(environments * ACTIONS),
    }));
  }

  async appraise(observations: Float32Array[]): Promise<Float32Array[]> {
    const rows = Math.max(...observations.map(({ length }) => length)) / OBSERVATION;
    const values = await readTeams(() =>
      apply(this.parameters, CRITIC, stack(observations, 0, rows, OBSERVATION)),
    );
    return values.map((padded, team) => padded.subarray(0, observations[team].length / OBSERVATION));
  }

  gradients(batches: Batch[]): Promise<Float32Array[]> {
    const total = this.settings.environments * this.settings.horizon;
    const chunk = Math.ceil(this.chunkRows / batches.length);
    return readTeams(() => {
      let sum: tf.Tensor = tf.zeros([batches.length, PARAMETERS]);
      for (let row = 0; row < total; row += chunk) {
        const rows = Math.min(chunk, total - row);
        const gradientsOf = tf.grads((...parameters) => this.loss(parameters, batches, row, rows));
        const earlier = sum;
        sum = tf.tidy(() => tf.add(earlier, joinTeams(gradientsOf(this.parameters))));
        earlier.dispose();
      }
      return tf.div(sum, total);
    });
  }

  /** Summed over rows and teams. No team's loss involves another's weights, so each gets its own gradient. */
  private loss(parameters: Parameters, batches: Batch[], row: number, rows: number): tf.Tensor {
    const { logits, values } = forward(parameters, batches, row, rows);
    const taken = tf.cast(tf.equal(column(batches, "actions", row, rows), tf.range(0, ACTIONS)), "float32");
    const logs = tf.logSoftmax(logits);
    const policy = tf.neg(tf.sum(tf.mul(logs, tf.mul(taken, column(batches, "advantages", row, rows)))));
    const value = tf.sum(tf.square(tf.sub(values, column(batches, "targets", row, rows))));
    const entropy = tf.neg(tf.sum(tf.mul(tf.exp(logs), logs)));
    const { valueWeight, entropyWeight } = this.settings;
    return tf.sub(tf.add(policy, tf.mul(valueWeight, value)), tf.mul(entropyWeight, entropy));
  }
}

/** Logits [teams, rows, ACTIONS] and values [teams, rows, 1]. */
function forward(
  parameters: Parameters,
  batches: Batch[],
  row: number,
  rows: number,
): { logits: tf.Tensor; values: tf.Tensor } {
  const observed = batches.map(({ observations }) => observations);
  const observations = stack(observed, row * OBSERVATION, rows, OBSERVATION);
  const [state, own] = tf.split(observations, [STATE_SIZE, OWN_SIZE], 2);
  const raw = apply(parameters, SPEAKER, state);
  const norms = tf.sqrt(tf.sum(tf.square(raw), 2, true));
  const delivered = tf.mul(raw, tf.div(tf.mul(MESSAGE_NORM, column(batches, "heard", row, rows)), norms));
  return {
    logits: apply(parameters, LISTENER, tf.concat([own, delivered], 2)),
    values: apply(parameters, CRITIC, observations),
  };
}

function apply(parameters: Parameters, network: Network, input: tf.Tensor): tf.Tensor {
  return network.reduce((activations, layer, depth) => {
    const [weight, bias] = parameters.slice(2 * LAYERS.indexOf(layer));
    const sums = tf.add(tf.matMul(activations, weight, false, true), bias);
    return depth < 2 ? tf.tanh(sums) : sums;
  }, input);
}

/** [teams, rows, width] from each team's numbers at `start`, with zeros where they run out. */
function stack(teams: (Float32Array | Uint8Array)[], start: number, rows: number, width: number): tf.Tensor {
  const size = rows * width;
  const values = new Float32Array(teams.length * size);
  teams.forEach((numbers, team) => values.set(numbers.subarray(start, start + size), team * size));
  return tf.tensor(values, [teams.length, rows, width]);
}

function column(batches: Batch[], name: keyof Batch, row: number, rows: number): tf.Tensor {
  const columns = batches.map((batch) => batch[name]);
  return stack(columns, row, rows, 1);
}

/** [teams, everything else], so that one read-back fetches it all. */
function joinTeams(tensors: tf.Tensor[]): tf.Tensor {
  const flat = tensors.map((tensor) => tf.reshape(tensor, [tensor.shape[0], -1]));
  return tf.concat(flat, 1);
}

/** Computes a tensor, frees all that it took, and splits its numbers by team. */
async function readTeams(compute: () => tf.Tensor): Promise<Float32Array[]> {
  const tensor = tf.tidy(compute);
  try {
    const values = await tensor.data<"float32">();
    const size = values.length / tensor.shape[0];
    return Array.from({ length: tensor.shape[0] }, (_, team) =>
      values.subarray(team * size, (team + 1) * size),
    );
  } finally {
    tensor.dispose();
  }
}
