// A Qwen2 with random weights, for tests only: it has the mechanics of a model and knows nothing.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeSafetensors } from "../core/safetensors.ts";
import { randomStream } from "../core/random.ts";

const WIDTH = 32;
const INNER = 48;
const KEYS = 16;
const SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"];

/** Every byte as byte-level BPE spells it (Ġ is a space), and " A" to " D" as one token each. */
const MERGES = ["Ġ A", "Ġ B", "Ġ C", "Ġ D"];
const BYTES = Array.from({ length: 0x144 }, (_, code) => String.fromCharCode(code)).filter((character) =>
  /[!-~¡-¬®-Ń]/.test(character),
);
const TOKENS = [...SPECIAL, ...BYTES, ...MERGES.map((pair) => pair.replace(" ", ""))];

function tinyWeights(seed: number, vocabulary: number): Uint8Array {
  const random = randomStream("tiny-model", seed);
  const draw = (mean: number, ...shape: number[]): { shape: number[]; values: Float32Array } => ({
    shape,
    values: Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, () => mean + 0.2 * random.normal()),
  });
  const layers = [0, 1].flatMap((index) =>
    Object.entries({
      "input_layernorm.weight": draw(1, WIDTH),
      "self_attn.q_proj.weight": draw(0, WIDTH, WIDTH),
      "self_attn.q_proj.bias": draw(0, WIDTH),
      "self_attn.k_proj.weight": draw(0, KEYS, WIDTH),
      "self_attn.k_proj.bias": draw(0, KEYS),
      "self_attn.v_proj.weight": draw(0, KEYS, WIDTH),
      "self_attn.v_proj.bias": draw(0, KEYS),
      "self_attn.o_proj.weight": draw(0, WIDTH, WIDTH),
      "post_attention_layernorm.weight": draw(1, WIDTH),
      "mlp.gate_proj.weight": draw(0, INNER, WIDTH),
      "mlp.up_proj.weight": draw(0, INNER, WIDTH),
      "mlp.down_proj.weight": draw(0, WIDTH, INNER),
    }).map(([name, tensor]) => [`model.layers.${index}.${name}`, tensor]),
  );
  return encodeSafetensors({
    "model.embed_tokens.weight": draw(0, vocabulary, WIDTH),
    ...Object.fromEntries(layers),
    "model.norm.weight": draw(1, WIDTH),
    "lm_head.weight": draw(0, vocabulary, WIDTH),
  });
}

/** Each of `words` is one more token, after a space. */
export function tinyModelFiles(seed = 1, words: string[] = []): Record<string, string | Uint8Array> {
  const vocabulary = TOKENS.length + words.length;
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };
  return {
    "config.json": JSON.stringify({
      model_type: "qwen2",
      hidden_size: WIDTH,
      intermediate_size: INNER,
      num_hidden_layers: 2,
      num_attention_heads: 4,
      num_key_value_heads: 2,
      vocab_size: vocabulary,
      rope_theta: 1000,
      eos_token_id: 2,
    }),
    "tokenizer.json": JSON.stringify({
      added_tokens: [
        ...SPECIAL.map((content, id) => ({ id, content, special: true, normalized: false })),
        ...words.map((word, at) => ({ id: TOKENS.length + at, content: ` ${word}`, normalized: false })),
      ],
      normalizer: null,
      pre_tokenizer: byteLevel,
      post_processor: null,
      decoder: byteLevel,
      model: {
        type: "BPE",
        vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])),
        merges: MERGES,
      },
    }),
    "tokenizer_config.json": JSON.stringify({ eos_token: SPECIAL[2], clean_up_tokenization_spaces: false }),
    "model.safetensors": tinyWeights(seed, vocabulary),
  };
}

/** Returns the folder, to be opened as `tfjs:${folder}`. */
export function writeTinyModel(folder: string, seed = 1, words: string[] = []): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of Object.entries(tinyModelFiles(seed, words)))
    writeFileSync(join(folder, name), contents);
  return folder;
}

/** The files of a web-llm build, sound enough to download. Its library is an empty module, so it can't load. */
export function tinyBuildFiles(library: string): Record<string, string | Uint8Array> {
  const shard = new Uint8Array(65_536);
  return {
    "mlc-chat-config.json": JSON.stringify({ vocab_size: TOKENS.length }),
    [library]: Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0),
    "tokenizer.json": tinyModelFiles()["tokenizer.json"],
    "ndarray-cache.json": JSON.stringify({
      records: [{ dataPath: "params_shard_0.bin", nbytes: shard.length }],
    }),
    "params_shard_0.bin": shard,
  };
}
