import * as z from "zod";

const count = z.int().positive();
const plainRope = z
  .object({
    rope_type: z.literal("default", { error: "scaled rotary positions are not supported" }),
    rope_theta: z.number().optional(),
  })
  .nullish();

/** A model's config.json. Whatever would change the arithmetic is either read or refused. */
export const configSchema = z
  .object({
    model_type: z.enum(["llama", "qwen2"], { error: 'only "llama" and "qwen2" models run here' }),
    hidden_act: z.literal("silu").optional(),
    quantization_config: z.null({ error: "quantised weights are not supported" }).optional(),
    use_sliding_window: z.literal(false, { error: "sliding windows are not supported" }).optional(),
    hidden_size: count,
    intermediate_size: count,
    num_hidden_layers: count,
    num_attention_heads: count,
    num_key_value_heads: count.nullish(),
    head_dim: count.nullish(),
    vocab_size: count,
    rms_norm_eps: z.number().default(1e-6),
    rope_theta: z.number().default(10_000),
    rope_scaling: plainRope,
    rope_parameters: plainRope,
    tie_word_embeddings: z.boolean().default(false),
    dtype: z.string().nullish(),
    torch_dtype: z.string().nullish(),
    eos_token_id: z.union([z.int(), z.array(z.int())]).nullish(),
  })
  .transform((config) => ({
    width: config.hidden_size,
    inner: config.intermediate_size,
    depth: config.num_hidden_layers,
    heads: config.num_attention_heads,
    keyHeads: config.num_key_value_heads ?? config.num_attention_heads,
    headSize: config.head_dim ?? config.hidden_size / config.num_attention_heads,
    vocabulary: config.vocab_size,
    epsilon: config.rms_norm_eps,
    theta: config.rope_parameters?.rope_theta ?? config.rope_theta,
    bytesPerWeight: (config.dtype ?? config.torch_dtype)?.endsWith("16") ? 2 : 4,
    tied: config.tie_word_embeddings,
    stops: [config.eos_token_id ?? []].flat(),
  }));

export type Config = z.output<typeof configSchema>;

/** Leaves out norms and biases, which are under a thousandth of the whole. */
export function parametersOf({
  width,
  inner,
  depth,
  heads,
  keyHeads,
  headSize,
  vocabulary,
  tied,
}: Config): number {
  return width * (depth * (3 * inner + 2 * (heads + keyHeads) * headSize) + vocabulary * (tied ? 1 : 2));
}
