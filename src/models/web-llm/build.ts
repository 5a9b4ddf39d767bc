import { baseUrl, type ModelChoice } from "../catalog.ts";
import type { Needs } from "./adapter.ts";

/** A web-llm release runs only the model libraries of its own version: these go with 0.2.79. */
export const LIBRARIES =
  "https://raw.githubusercontent.com/mlc-ai/binary-mlc-llm-libs/main/web-llm-models/v0_2_48/";

/** A model as compiled for web-llm. */
export interface Build extends Needs {
  id: string;
  label: string;
  /** Where its weights lie. web-llm wants it to end in /resolve/REVISION/. */
  base: string;
  /** The WebAssembly that holds its shaders. */
  library: string;
}

/** What web-llm's own list says, without loading web-llm to ask. A test compares the two. */
export function buildOf({ source, label, needsF16, largestTensor }: ModelChoice): Build {
  // The two small Qwen2.5 models have Qwen2's shapes, and use its libraries.
  const library = source.replace(/^Qwen2\.5(?=-[01]\.5B)/, "Qwen2").replace(/MLC$/, "ctx4k_cs1k-webgpu.wasm");
  return {
    id: source,
    label,
    base: baseUrl(`mlc-ai/${source}`),
    library: LIBRARIES + library,
    needsF16,
    largestTensor,
  };
}
