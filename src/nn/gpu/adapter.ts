import { ADVICE, findGpu } from "#gpu-host";

export interface Adapter {
  name: string;
  /** It is emulated on the CPU. */
  software: boolean;
}

/** Drivers that run on the CPU but do not always say so with `isFallbackAdapter`. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i;

/** The adapter that training would get here, or a sentence on why there is none. */
export async function findAdapter(): Promise<Adapter | { missing: string }> {
  const gpu = await findGpu();
  if (!gpu) return { missing: ADVICE.noWebGpu };
  // The same request as tfjs makes.
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (!adapter) return { missing: ADVICE.noAdapter };
  // Browsers from before 2025 have no `info`, and the fallback flag on the adapter itself.
  const info: Partial<GPUAdapterInfo> = adapter.info ?? {};
  const name = info.description || [info.vendor, info.architecture, info.device].filter(Boolean).join(" ");
  const fallback = info.isFallbackAdapter || ("isFallbackAdapter" in adapter && adapter.isFallbackAdapter);
  return {
    name: name || "unnamed",
    software: Boolean(fallback) || SOFTWARE.test(`${name} ${info.architecture}`),
  };
}
