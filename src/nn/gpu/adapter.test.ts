import { expect, test, vi } from "vitest";
import { findGpu } from "#gpu-host";
import { findAdapter } from "./adapter.ts";

vi.mock("#gpu-host", async (original) => ({ ...(await original()), findGpu: vi.fn() }));

const offering = (adapter) => ({ requestAdapter: async () => adapter });
const missing = (advice) => ({ missing: expect.stringContaining(advice) });

test.each([
  ["no WebGPU", undefined, missing("npm install webgpu")],
  ["no adapter", offering(null), missing("driver")],
  ["a request that fails", { requestAdapter: () => Promise.reject(new Error("Refused")) }, missing("driver")],
  ["a fallback adapter", offering({ info: { isFallbackAdapter: true } }), { software: true }],
  ["an older browser's fallback adapter", offering({ isFallbackAdapter: true }), { software: true }],
  ["an unmarked software driver", offering({ info: { description: "llvmpipe" } }), { software: true }],
  [
    "a hardware adapter",
    offering({ info: { vendor: "apple", architecture: "metal-3" } }),
    { name: "apple metal-3", software: false },
  ],
])("what is found with %s", async (_, gpu, found) => {
  vi.mocked(findGpu).mockResolvedValue(gpu);
  expect(await findAdapter()).toMatchObject(found);
});
