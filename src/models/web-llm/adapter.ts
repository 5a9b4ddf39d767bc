import { InputError } from "../../core/input-error.ts";

/** What web-llm asks of a device, beyond WebGPU's defaults. */
const LIMITS = { maxStorageBuffersPerShaderStage: 10, maxComputeWorkgroupStorageSize: 32_768 };

const USE_TFJS = "Choose a model on the tfjs engine, which runs on the CPU";

export interface AdapterReport {
  name: string;
  /** Emulated on the CPU, and then far slower than the tfjs engine. */
  software: boolean;
}

/** Describes the adapter that web-llm would take, or says why it won't do. */
export async function checkAdapter(needsF16: boolean): Promise<AdapterReport> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    throw new InputError(
      `This browser offers no WebGPU. ${USE_TFJS}, or use a current Chrome or Edge with hardware acceleration on.`,
    );
  }
  for (const [limit, needed] of Object.entries(LIMITS)) {
    const offered = adapter.limits[limit as keyof typeof LIMITS];
    if (offered < needed) {
      throw new InputError(`This GPU's ${limit} is ${offered}, and web-llm needs ${needed}. ${USE_TFJS}.`);
    }
  }
  // web-llm's records for Qwen don't declare f16, so it would find out only after the download.
  if (needsF16 && !adapter.features.has("shader-f16")) {
    throw new InputError(
      "This GPU has no 16-bit floats (shader-f16). Choose the f32 build of the same model.",
    );
  }
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const name = description || `${vendor} ${architecture}`.trim() || "an unnamed GPU";
  return { name, software: isFallbackAdapter || /swiftshader|llvmpipe/i.test(name) };
}
