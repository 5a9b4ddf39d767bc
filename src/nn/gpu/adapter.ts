export interface EngineChoice {
  engine: "cpu" | "gpu";
  /** A sentence for the user. */
  reason: string;
  /** Whether `gpu` can be chosen at all, if only on a software adapter. */
  gpuAvailable: boolean;
}

/** Drivers that run on the CPU but do not always say so with `isFallbackAdapter`. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i;

/** The default engine here: the GPU only on a hardware adapter. */
export async function chooseEngine(): Promise<EngineChoice> {
  const onCpu = (reason: string, gpuAvailable = false): EngineChoice => ({
    engine: "cpu",
    reason,
    gpuAvailable,
  });
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) return onCpu("WebGPU is not available here.");
  // The same request as tfjs makes, so that we judge the adapter that it will get.
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (!adapter) return onCpu("The browser offers no WebGPU adapter.");
  // Browsers from before 2025 have no `info`, and the fallback flag on the adapter itself.
  const info: Partial<GPUAdapterInfo> = adapter.info ?? {};
  const { vendor = "", architecture = "", description = "", isFallbackAdapter } = info;
  const name = `${vendor} ${architecture}`.trim();
  const fallback = isFallbackAdapter || ("isFallbackAdapter" in adapter && adapter.isFallbackAdapter);
  if (fallback || SOFTWARE.test(`${name} ${description}`)) {
    return onCpu(
      "The only WebGPU adapter is emulated in software, which is far slower than the CPU engine.",
      true,
    );
  }
  return {
    engine: "gpu",
    reason: `WebGPU has a hardware adapter${name && ` (${name})`}.`,
    gpuAvailable: true,
  };
}
