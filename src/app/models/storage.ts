// The models in this browser's caches.
import { browserShelf, CACHES, FOLDERS, folderUrl, openCache } from "../../models/browser-shelf.ts";
import { findModel, offeredModels } from "../../models/catalog.ts";
import { host } from "../../models/host-browser.ts";
import type { LoadOptions } from "../../models/model.ts";
import { MODEL_FILE, modelFiles } from "../../models/tfjs/files.ts";
import { buildOf } from "../../models/web-llm/build.ts";
import { sum } from "../../stats/describe.ts";

/** All that is kept of one model, which may be only part of it. */
export interface StoredModel {
  spec: string;
  files: { cache: Cache; url: string; bytes: number }[];
}

/** Undefined for web-llm files of another page on this origin. */
function ownerOf(cacheName: string, url: string): string | undefined {
  if (cacheName !== CACHES.tfjs) {
    const builds = offeredModels.filter(({ engine }) => engine === "web-llm");
    return builds.find((model) => url.startsWith(buildOf(model).base) || url === buildOf(model).library)
      ?.spec;
  }
  const base = url.slice(0, url.lastIndexOf("/") + 1);
  if (base.startsWith(FOLDERS)) return `tfjs:${decodeURIComponent(base.slice(FOLDERS.length, -1))}`;
  return `tfjs:${/^https:\/\/huggingface\.co\/(.+)\/resolve\/main\/$/.exec(base)?.[1] ?? base}`;
}

export async function storedModels(): Promise<StoredModel[]> {
  const models = new Map<string, StoredModel>();
  for (const name of Object.values(CACHES)) {
    const cache = await openCache(name);
    for (const { url } of await cache.keys()) {
      const spec = ownerOf(name, url);
      if (!spec) continue;
      const model = models.get(spec) ?? { spec, files: [] };
      model.files.push({ cache, url, bytes: (await (await cache.match(url))?.blob())?.size ?? 0 });
      models.set(spec, model);
    }
  }
  return [...models.values()];
}

export function bytesIn({ files }: StoredModel): number {
  return sum(files.map(({ bytes }) => bytes));
}

export async function deleteModel(spec: string): Promise<void> {
  const model = (await storedModels()).find((stored) => stored.spec === spec);
  await Promise.all(model?.files.map(({ cache, url }) => cache.delete(url)) ?? []);
}

/** Checks a folder that the user chose, copies its model into the cache, and returns the model's name in plans. */
export async function keepFolder(chosen: File[], onProgress: LoadOptions["onProgress"]): Promise<string> {
  const source = `./${chosen[0].webkitRelativePath.split("/")[0]}`;
  const { spec, label } = findModel(`tfjs:${source}`);
  const files = chosen.filter(
    (file) => file.webkitRelativePath.split("/").length === 2 && MODEL_FILE.test(file.name),
  );
  await modelFiles(
    { ...host, folder: () => async (name) => files.find((file) => file.name === name) },
    source,
    {},
  );
  // An earlier folder of this name must not mix with this one.
  await deleteModel(spec);
  for (const [copied, file] of files.entries()) {
    onProgress?.({ stage: `Copying ${label}`, done: copied / files.length });
    await browserShelf(CACHES.tfjs).put(folderUrl(source) + file.name, file.stream());
  }
  return spec;
}
