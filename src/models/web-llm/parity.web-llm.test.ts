// The real web-llm engine against the tfjs engine, on the same weights. See docs/models.md for the set-up.
import { createReadStream, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { host } from "../host-node.ts";
import { openModel } from "../open.ts";
import { serve } from "../test-server.ts";
import { modelFiles } from "../tfjs/files.ts";
import { checkAdapter } from "./adapter.ts";
import { openWebLlm } from "./web-llm.ts";
import { convert } from "./test-convert.ts";
import { stubBrowser } from "./test-globals.ts";

const folder = process.env.MODEL_FOLDER;
if (!folder) throw new Error("Set MODEL_FOLDER to a folder with a model and its web-llm libraries (*.wasm).");
const { create, globals } = await import("webgpu");
Object.assign(globalThis, globals);
const gpu = create([]);
vi.setConfig({ testTimeout: 1_800_000, hookTimeout: 1_800_000 });

// web-llm never handles a read that a lost device aborts. A browser logs that, but Node would exit.
const { mapAsync } = globals.GPUBuffer.prototype;
globals.GPUBuffer.prototype.mapAsync = function (...range) {
  return mapAsync.apply(this, range).catch(() => new Promise(() => {}));
};

const farthest = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

describe.each(readdirSync(folder).filter((name) => name.endsWith(".wasm")))("%s", (name) => {
  const needsF16 = name.includes("f16");
  // On logits of size 1 to 10. A float16 has three decimal digits, and the errors of all layers add up.
  const tolerance = needsF16 ? 0.1 : 1e-3;
  const scratch = mkdtempSync(join(tmpdir(), "web-llm-"));
  let server, webLlm, tfjs, device, ids, first;

  beforeAll(async () => {
    const { config, tensors } = await modelFiles(host, folder, {});
    const library = readFileSync(join(folder, name));
    server = await serve({ "library.wasm": library });
    const write = (file, contents) => {
      writeFileSync(join(scratch, file), contents);
      server.files[file] = (response) => createReadStream(join(scratch, file)).pipe(response);
    };
    await convert(tensors, library, write);
    for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json"])
      write(file, readFileSync(join(folder, file)));
    write(
      "mlc-chat-config.json",
      JSON.stringify({
        vocab_size: config.vocabulary,
        tokenizer_files: ["tokenizer.json"],
        tokenizer_info: { token_postproc_method: "byte_level" },
        conv_template: { stop_str: [], stop_token_ids: [] },
        sliding_window_size: -1,
        top_p: 1,
        repetition_penalty: 1,
      }),
    );
    tfjs = await openModel(`tfjs:${scratch}`);
    stubBrowser(gpu);
    console.log(await checkAdapter(needsF16));
    const requestDevice = vi.spyOn(globals.GPUAdapter.prototype, "requestDevice");
    webLlm = await openWebLlm(
      { id: name, label: name, base: server.url, library: `${server.url}library.wasm`, needsF16 },
      {},
    );
    device = await requestDevice.mock.results.at(-1).value;
    ids = webLlm.tokenize("Hidden signal (A/B/C/D):");
  });

  afterAll(async () => {
    await webLlm?.dispose();
    await tfjs?.dispose();
    vi.unstubAllGlobals();
    server?.close();
    rmSync(scratch, { recursive: true });
  });

  test("gives tfjs's tokens, embeddings and logits", async () => {
    expect(ids).toEqual(tfjs.tokenize("Hidden signal (A/B/C/D):"));
    expect(farthest((await webLlm.embed(ids))[1], (await tfjs.embed(ids))[1])).toBeLessThan(tolerance / 100);
    [first] = await webLlm.prefill([ids]);
    const error = farthest(first, (await tfjs.prefill([ids]))[0]);
    console.log({ tokens: error, largestLogit: farthest(first, new Float32Array(first.length)) });
    expect(error).toBeLessThan(tolerance);
  });

  test("gives tfjs's logits for soft tokens that spell no token", async () => {
    const [a, b, c] = await tfjs.embed(ids.slice(0, 3));
    const prompt = [a.map((x, i) => x - b[i]), ids[0], c.map((x, i) => x + b[i]), ...ids.slice(-2)];
    const [logits] = await webLlm.prefill([prompt]);
    const error = farthest(logits, (await tfjs.prefill([prompt]))[0]);
    console.log({ softTokens: error });
    expect(error).toBeLessThan(tolerance);
    expect(farthest(logits, first)).toBeGreaterThan(1);
  });

  test("writes what tfjs writes", async () => {
    const written = await webLlm.generate([ids.slice(0, 3)], 3);
    expect(written[0]).toHaveLength(3);
    expect(written).toEqual(await tfjs.generate([ids.slice(0, 3)], 3));
  });

  test("keeps nothing from earlier or concurrent calls", async () => {
    const [, [again]] = await Promise.all([webLlm.prefill([ids.slice(2, 4)]), webLlm.prefill([ids])]);
    expect(farthest(again, first)).toBe(0);
  });

  test("says that the device was lost, during a call and after", async () => {
    const running = webLlm.prefill([ids.slice(0, 2), ids]);
    setTimeout(() => device.destroy());
    await expect(running).rejects.toThrow(/GPU was lost.*resume/);
    await expect(webLlm.prefill([ids])).rejects.toThrow(/GPU was lost/);
  });
});
