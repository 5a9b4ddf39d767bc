import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import { type Network, type Tensor, tensorsOf } from "../nn/network.ts";
import { observationLayout, type World } from "../worlds/world.ts";
import type { ActorCritic, Batch, OutputGradient, RolloutSize } from "./actor-critic.ts";
import { type Architecture, architectureOf, type Team } from "./architecture.ts";

/** An oracle for the gradients written out by hand: autodiff on tfjs's current backend. */
export class TfjsActorCritic implements ActorCritic {
  private readonly networks: Architecture;
  private readonly tensors: Tensor[];
  private parameters: tf.Tensor[] = [];

  constructor(
    private readonly world: World,
    private readonly size: RolloutSize,
  ) {
    this.networks = architectureOf(world);
    this.tensors = Object.values(this.networks).flatMap(({ layers }: Network) => layers.flatMap(tensorsOf));
  }

  load(team: Team): void {
    tf.dispose(this.parameters);
    this.parameters = this.tensors.map(({ shape, start, end }) => tf.tensor(team.slice(start, end), shape));
  }

  async predict(batch: Batch, step: number): Promise<void> {
    const rows = this.size.environments;
    const outputs = rows * this.world.sizes.actions;
    const all = await read(() => {
      const { logits, values } = this.forward(this.parameters, batch, step * rows, rows);
      return [logits, tf.softmax(logits), values];
    });
    batch.logits.set(all.subarray(0, outputs), step * outputs);
    batch.probabilities.set(all.subarray(outputs, 2 * outputs), step * outputs);
    batch.values.set(all.subarray(2 * outputs), step * rows);
  }

  valuesOf(observations: Float32Array): Promise<Float32Array> {
    const { critic, width } = observationLayout(this.world);
    return read(() => {
      const inputs = tf.slice(tf.tensor(observations, [observations.length / width, width]), [0, critic]);
      return [this.apply(this.parameters, this.networks.critic, inputs)];
    });
  }

  backpropagate(batch: Batch, gradient: OutputGradient): Promise<Float32Array> {
    const along = (outputs: tf.Tensor, direction: Float32Array): tf.Tensor =>
      tf.sum(tf.mul(outputs, tf.tensor(direction, outputs.shape)));
    const gradientsOf = tf.grads((...parameters) => {
      const { logits, values } = this.forward(parameters, batch, 0, batch.values.length);
      return tf.add(along(logits, gradient.logits), along(values, gradient.values));
    });
    return read(() => gradientsOf(this.parameters));
  }

  private forward(
    parameters: tf.Tensor[],
    batch: Batch,
    row: number,
    rows: number,
  ): Record<"logits" | "values", tf.Tensor> {
    const { speaker, listener, critic } = this.networks;
    const layout = observationLayout(this.world);
    const links = this.world.speakers.length;
    const some = (values: Float32Array | Uint8Array, width: number): tf.Tensor =>
      tf.tensor(Float32Array.from(values.subarray(row * width, (row + rows) * width)), [rows, width]);
    const [seen, own, all] = tf.split(
      some(batch.observations, layout.width),
      [layout.listener, layout.critic - layout.listener, critic.inputs],
      1,
    );
    const live = some(batch.live, links);
    const shares = tf.expandDims(tf.div(live, tf.maximum(tf.sum(live, 1, true), 1)), 2);
    const messages = this.apply(parameters, speaker, tf.reshape(seen, [rows * links, -1]));
    const heard = tf.sum(tf.mul(tf.reshape(messages, [rows, links, -1]), shares), 1);
    return {
      logits: this.apply(parameters, listener, tf.concat([own, heard], 1)),
      values: this.apply(parameters, critic, all),
    };
  }

  private apply(parameters: tf.Tensor[], { layers }: Network, inputs: tf.Tensor): tf.Tensor {
    return layers.reduce((x, layer) => {
      if (layer.kind === "tanh") return tf.tanh(x);
      if (layer.kind === "sphere")
        return tf.mul(x, tf.div(layer.norm, tf.sqrt(tf.sum(tf.square(x), 1, true))));
      const [weight, bias] = parameters.slice(this.tensors.findIndex(({ start }) => start === layer.start));
      return tf.add(tf.matMul(x, weight, false, true), bias);
    }, inputs);
  }
}

/** Computes some tensors, frees all that they took, and fetches their numbers in one read-back. */
async function read(compute: () => tf.Tensor[]): Promise<Float32Array> {
  const joined = tf.tidy(() => tf.concat(compute().map((tensor) => tf.reshape(tensor, [-1]))));
  try {
    return await joined.data<"float32">();
  } finally {
    joined.dispose();
  }
}
