// We fill web-llm's caches ourselves, and it then finds every file there. Its own downloader never
// retries, reports only whole shards, and keeps a web page that a server sent in place of a file.
import * as z from "zod";
import { InputError } from "../../core/input-error.ts";
import { browserShelf, CACHES } from "../browser-shelf.ts";
import { download, notStored } from "../download.ts";
import type { LoadOptions } from "../model.ts";
import { json, type Parser, parseFile } from "../parse-file.ts";
import { tokenizerSchema } from "../tokenizer.ts";
import type { Build } from "./build.ts";

const configSchema = z.object({ vocab_size: z.int().positive() });
const shardsSchema = z.object({ records: z.array(z.object({ dataPath: z.string(), nbytes: z.int() })) });

export interface BuildFiles {
  vocabulary: number;
  tokenizer: object;
  /** Each of its files, by name. */
  contents: Map<string, Blob>;
}

export async function buildFiles({ base, library, label }: Build, options: LoadOptions): Promise<BuildFiles> {
  const contents = new Map<string, Blob>();
  let stored = 0;
  let total = Infinity;

  async function read<Value>(cache: string, name: string, parse: Parser<Value>): Promise<Value> {
    const url = new URL(name, base).href;
    const shelf = browserShelf(cache);
    const file = await download(shelf, url, options, (received) =>
      options.onProgress?.({ stage: `Downloading ${label}`, done: Math.min(1, (stored + received) / total) }),
    );
    if (!file && options.offline) throw notStored(label);
    if (!file) throw new InputError(`${url} was not found. Try again later, or choose another model.`);
    contents.set(url.slice(url.lastIndexOf("/") + 1), file);
    return parseFile(url, file, parse, () => shelf.remove(url));
  }

  const config = await read(CACHES.config, "mlc-chat-config.json", json(configSchema));
  await read(CACHES.library, library, async (file) => {
    if (!WebAssembly.validate(await file.arrayBuffer())) throw new Error("it is not WebAssembly");
  });
  const tokenizer = await read(CACHES.weights, "tokenizer.json", json(tokenizerSchema));
  const shards = (await read(CACHES.weights, "ndarray-cache.json", json(shardsSchema))).records;
  total = shards.reduce((sum, { nbytes }) => sum + nbytes, 0);
  for (const { dataPath, nbytes } of shards) {
    await read(CACHES.weights, dataPath, async ({ size }) => {
      if (size !== nbytes) throw new Error(`it has ${size} bytes, not ${nbytes}`);
    });
    stored += nbytes;
  }
  return { vocabulary: config.vocab_size, tokenizer, contents };
}
