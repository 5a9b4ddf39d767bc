import * as tf from "@tensorflow/tfjs-core";
import { float32Of } from "../../core/safetensors.ts";
import { InputError } from "../../core/input-error.ts";
import type { ModelFiles } from "./files.ts";

export interface Linear {
  /** [out, in], as the file has it. */
  weight: tf.Tensor2D;
  bias?: Float32Array;
}

export interface Layer {
  attentionNorm: Float32Array;
  query: Linear;
  key: Linear;
  value: Linear;
  output: Linear;
  mlpNorm: Float32Array;
  gate: Linear;
  up: Linear;
  down: Linear;
}

export interface Weights {
  /** [vocabulary, width], both. */
  embedding: tf.Tensor2D;
  head: tf.Tensor2D;
  layers: Layer[];
  norm: Float32Array;
  dispose(): void;
}

/** `onTensor` hears the share loaded so far, and may throw to stop. */
export async function loadWeights(
  { config, tensors }: ModelFiles,
  onTensor: (done: number) => void,
): Promise<Weights> {
  const { width, inner, heads, keyHeads, headSize, vocabulary } = config;
  const held: tf.Tensor[] = [];
  let loaded = 0;

  async function numbers(name: string, ...shape: number[]): Promise<Float32Array> {
    const tensor = tensors.get(name);
    if (tensor?.shape.join() !== shape.join()) {
      const found = tensor ? `is [${tensor.shape.join(", ")}]` : "is missing";
      throw new InputError(
        `The weights don't match config.json: ${name} ${found}, and should be [${shape.join(", ")}].`,
      );
    }
    onTensor(++loaded / tensors.size);
    return float32Of(await tensor.read(), name);
  }

  async function linear(name: string, outputs: number, inputs: number): Promise<Linear> {
    const values = await numbers(`${name}.weight`, outputs, inputs);
    await tf.setBackend("wasm");
    const weight = tf.tensor2d(values, [outputs, inputs]);
    held.push(weight);
    return { weight, bias: tensors.has(`${name}.bias`) ? await numbers(`${name}.bias`, outputs) : undefined };
  }

  try {
    const embedding = (await linear("model.embed_tokens", vocabulary, width)).weight;
    const layers: Layer[] = [];
    for (let index = 0; index < config.depth; index++) {
      const layer = `model.layers.${index}`;
      layers.push({
        attentionNorm: await numbers(`${layer}.input_layernorm.weight`, width),
        query: await linear(`${layer}.self_attn.q_proj`, heads * headSize, width),
        key: await linear(`${layer}.self_attn.k_proj`, keyHeads * headSize, width),
        value: await linear(`${layer}.self_attn.v_proj`, keyHeads * headSize, width),
        output: await linear(`${layer}.self_attn.o_proj`, width, heads * headSize),
        mlpNorm: await numbers(`${layer}.post_attention_layernorm.weight`, width),
        gate: await linear(`${layer}.mlp.gate_proj`, inner, width),
        up: await linear(`${layer}.mlp.up_proj`, inner, width),
        down: await linear(`${layer}.mlp.down_proj`, width, inner),
      });
    }
    const head = config.tied ? embedding : (await linear("lm_head", vocabulary, width)).weight;
    return {
      embedding,
      head,
      layers,
      norm: await numbers("model.norm.weight", width),
      dispose: () => tf.dispose(held),
    };
  } catch (error) {
    tf.dispose(held);
    throw error;
  }
}
