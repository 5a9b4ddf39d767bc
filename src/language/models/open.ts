import { findModel } from "./catalog.ts";
import type { LanguageModel, LoadOptions } from "./model.ts";

/** Downloads a model unless it is cached, and loads it. An engine's code loads only when it is chosen. */
export async function openModel(spec: string, _options: LoadOptions = {}): Promise<LanguageModel> {
  throw new Error(`The ${findModel(spec).engine} engine is not built yet.`);
}
