import wasm from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { browserShelf, CACHES, folderUrl } from "./browser-shelf.ts";
import { isFolder } from "./catalog.ts";
import type { Host } from "./host.ts";
import { stored } from "./pieces.ts";

const downloads = browserShelf(CACHES.tfjs);

export const host: Host = {
  downloads,
  bridges: browserShelf("replay-lab/bridges"),
  // The page asks before it downloads. On the command line, naming a model is the answer.
  inRuns: { offline: true },
  folder: (source) => (isFolder(source) ? (name) => stored(downloads, folderUrl(source) + name) : undefined),
  wasm,
};
