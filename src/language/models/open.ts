import { findModel } from "./catalog.ts";
import type { LanguageModel, LoadOptions } from "./model.ts";

/** Downloads a model unless it is cached, and loads it. An engine's code loads only when it is chosen. */
export async function openModel(spec: string, options: LoadOptions = {}): Promise<LanguageModel> {
  const choice = findModel(spec);
  if (choice.engine === "web-llm") throw new Error("The web-llm engine is not built yet.");
  return (await import("./tfjs/engine.ts")).openTfjs(choice, options);
}
