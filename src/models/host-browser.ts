import wasm from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { browserShelf, CACHES, folderUrl } from "./browser-shelf.ts";
import { isFolder } from "./catalog.ts";
import type { Host } from "./host.ts";

const downloads = browserShelf(CACHES.tfjs);

export const host: Host = {
  downloads,
  folder: (source) => (isFolder(source) ? (name) => downloads.get(folderUrl(source) + name) : undefined),
  wasm,
};
