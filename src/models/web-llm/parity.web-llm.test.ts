// The real web-llm engine against the tfjs engine, on the same weights. See docs/maintaining.md.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { encodeSafetensors } from "../../core/safetensors.ts";
import { host } from "../host-node.ts";
import { openModel } from "../open.ts";
import { modelFiles } from "../tfjs/files.ts";
import { checkAdapter } from "./adapter.ts";
import { convert } from "./test-convert.ts";
import { enterBrowser, hubOf } from "./test-hub.ts";
import { openWebLlm } from "./web-llm.ts";

const folder = process.env.MODEL_FOLDER;
const libraries = folder ? readdirSync(folder).filter((name) => name.endsWith(".wasm")) : [];
vi.setConfig({ testTimeout: 1_800_000, hookTimeout: 1_800_000 });

test.runIf(folder)("MODEL_FOLDER holds a library", () => expect(libraries).not.toEqual([]));

const farthest = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

describe.each(libraries)("%s", (name) => {
  const needsF16 = name.includes("f16");
  // On logits of size 1 to 10. A float16 has three decimal digits, and the errors of all layers add up.
  const tolerance = needsF16 ? 0.1 : 1e-3;
  let hub, webLlm, tfjs, device, ids, first;

  beforeAll(async () => {
    const { config, tensors } = await modelFiles(host, folder, {});
    const library = readFileSync(join(folder, name));
    hub = await hubOf(name, library, config.vocabulary);
    const shards = {};
    await convert(tensors, library, hub.write, (tensor) => {
      shards[tensor.name] = `${tensor.name}.safetensors`;
      hub.write(shards[tensor.name], encodeSafetensors({ [tensor.name]: tensor }));
    });
    hub.write("model.safetensors.index.json", JSON.stringify({ weight_map: shards }));
    for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json"])
      hub.write(file, readFileSync(join(folder, file)));
    tfjs = await openModel(`tfjs:${hub.folder}`);
    enterBrowser();
    console.log(await checkAdapter(hub.build));
    const requestDevice = vi.spyOn(GPUAdapter.prototype, "requestDevice");
    webLlm = await openWebLlm(hub.build, {});
    device = await requestDevice.mock.results.at(-1).value;
    ids = webLlm.tokenize("Hidden signal (A/B/C/D):");
  });

  afterAll(async () => {
    await webLlm?.dispose();
    await tfjs?.dispose();
    vi.unstubAllGlobals();
    hub?.close();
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
