// GPT-2 is the smallest real model with both open weights and an official library for this web-llm.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bytesOf, float32Of, type StoredTensor } from "../../core/safetensors.ts";
import { baseUrl } from "../catalog.ts";
import { download } from "../download.ts";
import { host } from "../host-node.ts";
import { type Tensors, tensorsOf } from "../tfjs/files.ts";
import { LIBRARIES } from "./build.ts";
import { convert } from "./test-convert.ts";
import { type Hub, hubOf } from "./test-hub.ts";

const MODEL = baseUrl("openai-community/gpt2");
const LIBRARY = "gpt2-q0f16-ctx1k_cs1k-webgpu.wasm";
const VOCABULARY = 50_257;

async function fetched(url: string): Promise<Blob> {
  const file = await download(host.downloads, url, { timeout: host.timeout?.() }, () => {});
  if (!file) throw new Error(`${url} was not found.`);
  return file;
}

const bytesAt = async (url: string): Promise<Buffer> => Buffer.from(await (await fetched(url)).arrayBuffer());

function transposed(tensor: StoredTensor, name: string): StoredTensor {
  const [rows, columns] = tensor.shape;
  const values = float32Of(tensor, name);
  const turned = values.map((_, at) => values[(at % rows) * columns + Math.floor(at / rows)]);
  return { dtype: "F32", shape: [columns, rows], bytes: bytesOf(turned) };
}

/** The library has a prefix, linear layers as [outputs, inputs], and a head of its own. */
function asLibraryWants(stored: Tensors): Tensors {
  const tensors: Tensors = new Map();
  for (const [name, tensor] of stored) {
    const turned = {
      shape: tensor.shape.toReversed(),
      read: async () => transposed(await tensor.read(), name),
    };
    tensors.set(`transformer.${name}`, /\.c_\w+\.weight$/.test(name) ? turned : tensor);
    if (name === "wte.weight") tensors.set("lm_head.weight", tensor);
  }
  return tensors;
}

/** Downloads GPT-2 into the model cache, and serves it as a web-llm build. */
export async function gpt2Hub(): Promise<Hub> {
  const folder = process.env.WEB_LLM_LIBRARIES;
  const library = folder ? readFileSync(join(folder, LIBRARY)) : await bytesAt(LIBRARIES + LIBRARY);
  const tensors = asLibraryWants(await tensorsOf(await fetched(`${MODEL}model.safetensors`)));
  const hub = await hubOf(LIBRARY, library, VOCABULARY);
  hub.write("tokenizer.json", await bytesAt(`${MODEL}tokenizer.json`));
  await convert(tensors, library, hub.write);
  return hub;
}
