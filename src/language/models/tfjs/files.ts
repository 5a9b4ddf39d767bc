import * as z from "zod";
import { headerLength, readHeader, type StoredTensor } from "../../../engine/safetensors.ts";
import { InputError, messageOf } from "../../../stats/input-error.ts";
import { baseUrl, findModel } from "../catalog.ts";
import { download } from "../download.ts";
import type { Host } from "../host.ts";
import type { LoadOptions } from "../model.ts";
import { tokenizerConfigSchema } from "../tokenizer.ts";
import { type Config, configSchema } from "./config.ts";

const INDEX = "model.safetensors.index.json";
const indexSchema = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^[\w.-]+\.safetensors$/)),
});
const tokenizerSchema = z.looseObject({ model: z.looseObject({}) });

/** Tensors by name, each read on demand: a whole file in memory would double what a model takes. */
export type Tensors = Map<string, { shape: number[]; read(): Promise<StoredTensor> }>;

export interface ModelFiles {
  config: Config;
  tokenizer: object;
  tokenizerConfig: z.output<typeof tokenizerConfigSchema>;
  tensors: Tensors;
}

/** Finds a model's files in its folder or the cache, downloads the rest, and checks them. */
export async function modelFiles(
  host: Host,
  source: string,
  { signal, onProgress }: LoadOptions,
): Promise<ModelFiles> {
  const folder = /^https?:/.test(source) ? undefined : host.folder(source);
  const base = folder ? "" : baseUrl(source);
  const stage = `Downloading ${findModel(`tfjs:${source}`).label}`;

  function find(name: string, part = 0, parts = 1): Promise<Blob | undefined> {
    const onBytes = (received: number, total: number): void => {
      const measured = name.endsWith(".safetensors") && total > 0;
      onProgress?.({ stage, done: (part + (measured ? Math.min(1, received / total) : 0)) / parts });
    };
    return folder ? folder(name) : download(host.downloads, base + name, { signal, onBytes });
  }

  async function read<Value>(
    name: string,
    file: Blob | undefined,
    parse: (file: Blob) => Promise<Value>,
  ): Promise<Value> {
    if (!file) {
      throw new InputError(
        `${source} has no ${name}. Choose a model with config.json, tokenizer.json, tokenizer_config.json and safetensors weights.`,
      );
    }
    try {
      return await parse(file);
    } catch (error) {
      // Or the next try would find the same bad file.
      if (!folder) await host.downloads.remove(base + name);
      const issue = error instanceof z.ZodError && error.issues[0];
      const reason = issue ? `${issue.path.join(".")}: ${issue.message}.` : messageOf(error);
      throw new InputError(`${name} of ${source} can't be used. ${reason}`);
    }
  }

  async function readJson<Schema extends z.ZodType>(name: string, schema: Schema): Promise<z.output<Schema>> {
    return read(name, await find(name), async (file) => schema.parse(JSON.parse(await file.text())));
  }

  const config = await readJson("config.json", configSchema);
  checkSize(config, source);
  const tokenizer = await readJson("tokenizer.json", tokenizerSchema);
  const tokenizerConfig = await readJson("tokenizer_config.json", tokenizerConfigSchema);
  // A stored index is looked for first, so that a sharded model opens offline too.
  const sharded =
    (await (folder ? folder(INDEX) : host.downloads.get(base + INDEX))) ??
    (!(await find("model.safetensors")) && (await find(INDEX)));
  const shards = sharded
    ? [...new Set(Object.values((await readJson(INDEX, indexSchema)).weight_map))]
    : ["model.safetensors"];
  const tensors: Tensors = new Map();
  for (const [part, shard] of shards.entries()) {
    const found = await read(shard, await find(shard, part, shards.length), tensorsOf);
    for (const [name, tensor] of found) tensors.set(name, tensor);
  }
  return { config, tokenizer, tokenizerConfig, tensors };
}

/** Refuses, before its weights are downloaded, a model that WebAssembly's 4 GB can't hold as float32. */
function checkSize(
  { width, inner, depth, heads, keyHeads, headSize, vocabulary, tied }: Config,
  source: string,
): void {
  const parameters =
    width * (depth * (3 * inner + 2 * (heads + keyHeads) * headSize) + vocabulary * (tied ? 1 : 2));
  if (parameters <= 900e6) return;
  throw new InputError(
    `${source} has ${(parameters / 1e9).toFixed(1)}B parameters, and the tfjs engine holds 0.9B. Choose a smaller model, or web-llm.`,
  );
}

export async function tensorsOf(file: Blob): Promise<Tensors> {
  const bytes = async (start: number, end: number): Promise<Uint8Array> =>
    new Uint8Array(await file.slice(start, end).arrayBuffer());
  const header = readHeader(await bytes(0, headerLength(await bytes(0, 8))));
  return new Map(
    [...header].map(([name, { dtype, shape, start, end }]) => {
      if (end > file.size) throw new InputError("It was cut short: download it again.");
      return [name, { shape, read: async () => ({ dtype, shape, bytes: await bytes(start, end) }) }];
    }),
  );
}
