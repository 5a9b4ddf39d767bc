import { InputError } from "../core/input-error.ts";
import type { Shelf } from "./host.ts";

/** The tfjs engine's cache, then the three that web-llm reads. */
export const CACHES = {
  tfjs: "replay-lab/models",
  config: "webllm/config",
  library: "webllm/wasm",
  weights: "webllm/model",
};

export function openCache(name: string): Promise<Cache> {
  if (typeof caches !== "undefined") return caches.open(name);
  throw new InputError(
    "The browser gives this page no storage for models. Open it over https or on localhost, outside a private window.",
  );
}

export function browserShelf(name: string): Shelf {
  return {
    joinsPieces: name !== CACHES.tfjs,
    list: async (prefix) =>
      (await (await openCache(name)).keys()).map(({ url }) => url).filter((url) => url.startsWith(prefix)),
    get: async (url) => (await (await openCache(name)).match(url))?.blob(),
    async put(url, body) {
      try {
        await (await openCache(name)).put(url, new Response(body));
      } catch (error) {
        if (!(error instanceof Error && error.name === "QuotaExceededError")) throw error;
        throw new InputError(
          "The browser's storage for this page is full. Delete a stored model or free some disk space, then try again. Your runs are kept.",
        );
      }
    },
    async remove(url) {
      await (await openCache(name)).delete(url);
    },
  };
}

/** A page can't reopen a folder, so it keeps a copy. A cache's keys must be URLs; these are never fetched. */
export const FOLDERS = "https://folder.invalid/";

export function folderUrl(source: string): string {
  return `${FOLDERS}${encodeURIComponent(source)}/`;
}
