// What the tests of the real web-llm engine share: WebGPU in Node, and a hub that serves a converted model.
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../test-server.ts";
import type { Build } from "./build.ts";
import { stubBrowser } from "./test-globals.ts";

interface Dawn {
  create: (flags: string[]) => GPU;
  globals: { GPUBuffer: { prototype: GPUBuffer } };
}

// By a variable, as the package is optional and its types may be absent.
const DAWN = "webgpu";
const { create, globals }: Dawn = await import(DAWN);
Object.assign(globalThis, globals);
const gpu = create([]);

// web-llm never handles a read that a lost device aborts. A browser logs that, but Node would exit.
// oxlint-disable-next-line typescript/unbound-method
const { mapAsync } = globals.GPUBuffer.prototype;
globals.GPUBuffer.prototype.mapAsync = function (...range) {
  return mapAsync.apply(this, range).catch(() => new Promise<undefined>(() => {}));
};

/** From here on, this thread looks like a browser with WebGPU and empty caches. */
export function enterBrowser(): void {
  stubBrowser(gpu);
}

export interface Hub {
  build: Build;
  /** Holds each file that was written. */
  folder: string;
  write: (name: string, contents: string | Uint8Array) => void;
  close(): void;
}

/** Serves a library and its configuration. The caller writes the tokenizer and the weights. */
export async function hubOf(name: string, library: Buffer, vocabulary: number): Promise<Hub> {
  const folder = mkdtempSync(join(tmpdir(), "web-llm-"));
  const server = await serve({
    [name]: library,
    "mlc-chat-config.json": JSON.stringify({
      vocab_size: vocabulary,
      tokenizer_files: ["tokenizer.json"],
      tokenizer_info: { token_postproc_method: "byte_level" },
      conv_template: { stop_str: [], stop_token_ids: [] },
      sliding_window_size: -1,
      top_p: 1,
      repetition_penalty: 1,
    }),
  });
  return {
    build: {
      id: name,
      label: name,
      base: server.url,
      library: server.url + name,
      needsF16: name.includes("f16"),
    },
    folder,
    write(file, contents) {
      writeFileSync(join(folder, file), contents);
      server.files[file] = (response) => createReadStream(join(folder, file)).pipe(response);
    },
    close() {
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}
