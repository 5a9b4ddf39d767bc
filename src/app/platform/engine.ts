import { chooseEngine } from "../../nn/gpu/adapter.ts";
import { InputError } from "../../core/input-error.ts";
import type { EngineName } from "../../tasks/task.ts";

export const ENGINE_LABELS = { cpu: "the CPU, with WebAssembly SIMD", gpu: "the GPU, with tfjs on WebGPU" };

/** The engine that a preference ("auto", "cpu" or "gpu") comes to on this machine, and why. */
export async function engineFor(preference = "auto"): Promise<{ engine: EngineName; reason: string }> {
  if (preference === "cpu") return { engine: "cpu", reason: "It gives the same bits on every machine." };
  const usual = await chooseEngine();
  if (preference === "auto") return usual;
  if (preference !== "gpu") throw new InputError("engine: must be one of auto, cpu, gpu.");
  if (!usual.gpuAvailable) throw new InputError(`engine: ${usual.reason} Choose the CPU.`);
  return { engine: "gpu", reason: usual.reason };
}
