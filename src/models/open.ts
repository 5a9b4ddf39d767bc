import { InputError } from "../core/input-error.ts";
import { findModel } from "./catalog.ts";
import type { LanguageModel, LoadOptions } from "./model.ts";
import { buildOf } from "./web-llm/build.ts";

/** Downloads a model unless it is cached, and loads it. An engine's code loads only when it is chosen. */
export async function openModel(spec: string, options: LoadOptions = {}): Promise<LanguageModel> {
  const choice = findModel(spec);
  if (choice.engine === "tfjs") return (await import("./tfjs/engine.ts")).openTfjs(choice, options);
  // Known at build time, which keeps web-llm's 6 MB out of the command line.
  if (import.meta.env.SSR) {
    throw new InputError(
      `${spec} needs a browser with WebGPU. Run it in the page, or choose a tfjs model such as tfjs:HuggingFaceTB/SmolLM2-360M-Instruct.`,
    );
  }
  return (await import("./web-llm/web-llm.ts")).openWebLlm(buildOf(choice), options);
}
