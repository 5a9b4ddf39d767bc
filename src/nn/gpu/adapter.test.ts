import { afterEach, expect, test, vi } from "vitest";
import { chooseEngine } from "./adapter.ts";

afterEach(() => vi.unstubAllGlobals());

const offering = (adapter) => ({ requestAdapter: async () => adapter });

test.each([
  ["no WebGPU", undefined, "cpu", false],
  ["no adapter", offering(null), "cpu", false],
  ["a request that fails", { requestAdapter: () => Promise.reject(new Error("Refused")) }, "cpu", false],
  ["a fallback adapter", offering({ info: { isFallbackAdapter: true } }), "cpu", true],
  ["an older browser's fallback adapter", offering({ isFallbackAdapter: true }), "cpu", true],
  [
    "an unmarked software driver",
    offering({ info: { vendor: "mesa", description: "llvmpipe" } }),
    "cpu",
    true,
  ],
  ["a hardware adapter", offering({ info: { vendor: "apple", architecture: "metal-3" } }), "gpu", true],
])("the default engine with %s", async (_, gpu, engine, gpuAvailable) => {
  vi.stubGlobal("navigator", { gpu });
  expect(await chooseEngine()).toMatchObject({ engine, gpuAvailable });
});
