// Downloads belong to the page, not to a picker: they go on when the view changes, and two pickers share one.
import { signal } from "@preact/signals";
import { findModel } from "../../models/catalog.ts";
import type { LoadOptions } from "../../models/model.ts";
import { host } from "../../models/host-browser.ts";
import { modelFiles } from "../../models/tfjs/files.ts";
import { buildOf } from "../../models/web-llm/build.ts";
import { buildFiles } from "../../models/web-llm/files.ts";
import { messageOf } from "../../core/input-error.ts";

export type Download = { percent: number; cancel(): void; error?: undefined } | { error: string };

/** Those running or failed, by model. */
export const downloads = signal<Record<string, Download | undefined>>({});

/** Goes up whenever the stored models change, so that all who show them look again. */
export const revision = signal(0);

function fetchModel(spec: string, options: LoadOptions): Promise<unknown> {
  const choice = findModel(spec);
  return choice.engine === "tfjs"
    ? modelFiles(host, choice.source, options)
    : buildFiles(buildOf(choice), options);
}

/** Whether all of a model's files are here and sound. */
export function isStored(spec: string): Promise<boolean> {
  return fetchModel(spec, { offline: true }).then(
    () => true,
    () => false,
  );
}

export async function startDownload(spec: string): Promise<void> {
  const controller = new AbortController();
  const show = (download?: Download): void => {
    downloads.value = { ...downloads.value, [spec]: download };
  };
  let shown = -1;
  function onProgress({ done }: { done: number }): void {
    const percent = Math.floor(100 * done);
    if (percent !== shown) show({ percent, cancel: () => controller.abort() });
    shown = percent;
  }
  onProgress({ done: 0 });
  try {
    await fetchModel(spec, { signal: controller.signal, onProgress });
    show();
  } catch (error) {
    show(controller.signal.aborted ? undefined : { error: messageOf(error) });
  }
  revision.value++;
}
