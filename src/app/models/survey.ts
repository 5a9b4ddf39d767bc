import { findModel, isFolder } from "../../models/catalog.ts";
import { host } from "../../models/host-browser.ts";
import { parametersOf } from "../../models/tfjs/config.ts";
import { modelConfig } from "../../models/tfjs/files.ts";
import { type AdapterReport, checkAdapter } from "../../models/web-llm/adapter.ts";
import { InputError } from "../../core/input-error.ts";
import { isStored } from "./downloads.ts";
import { bytesIn, storedModels } from "./storage.ts";

/** What the user should know before a download. */
export interface Survey {
  spec: string;
  stored: boolean;
  /** For web-llm. */
  adapter?: AdapterReport;
  /** Unknown for a model of the user's own until it is looked up. */
  bytesLeft?: number;
  bytesFree: number;
}

/** Uses no network, as a link may name any address. Rejects with the reason if the model can't run here. */
export async function survey(spec: string): Promise<Survey> {
  const { engine, source, name, needsF16, downloadBytes } = findModel(spec);
  const adapter = engine === "web-llm" ? await checkAdapter(needsF16) : undefined;
  const held = (await storedModels()).find((model) => model.spec === spec);
  const stored = await isStored(spec);
  if (!stored && isFolder(source)) {
    throw new InputError(`This browser has no copy of the folder "${name}". Choose the folder to make one.`);
  }
  const config = downloadBytes
    ? undefined
    : await modelConfig(host, source, { offline: true }).catch(() => undefined);
  const bytes = downloadBytes ?? (config && parametersOf(config) * config.bytesPerWeight);
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  const bytesLeft = bytes && Math.max(1, bytes - (held ? bytesIn(held) : 0));
  return { spec, stored, adapter, bytesLeft, bytesFree: quota - usage };
}
