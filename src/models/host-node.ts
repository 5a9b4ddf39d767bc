import { randomUUID } from "node:crypto";
import { existsSync, openAsBlob, renameSync, statSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import wasm from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url&inline";
import { InputError } from "../core/input-error.ts";
import { isFolder } from "./catalog.ts";
import type { Host } from "./host.ts";

function cacheFolder(): string {
  const { REPLAY_LAB_MODELS, XDG_CACHE_HOME } = process.env;
  return REPLAY_LAB_MODELS || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "replay-lab", "models");
}

/** Hugging Face's files lie under OWNER/NAME, so that each is a model folder like any other. */
function pathOf(url: string): string {
  const { host, pathname } = new URL(url);
  if (host === "huggingface.co") return join(cacheFolder(), pathname.replace("/resolve/main/", "/"));
  return join(cacheFolder(), `@${encodeURIComponent(host)}`, pathname);
}

async function fileAt(path: string): Promise<Blob | undefined> {
  return existsSync(path) && statSync(path).isFile() ? openAsBlob(path) : undefined;
}

export const host: Host = {
  wasm,
  inRuns: {},
  timeout: () => Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || undefined,
  downloads: {
    joinsPieces: true,
    async list(prefix) {
      const [folder, start] = [dirname(pathOf(prefix)), basename(pathOf(prefix))];
      const names = existsSync(folder) ? await readdir(folder) : [];
      return names
        .filter((name) => name.startsWith(start) && !name.endsWith(".part"))
        .map((name) => prefix + name.slice(start.length));
    },
    get: (url) => fileAt(pathOf(url)),
    async put(url, body) {
      const path = pathOf(url);
      const partial = `${path}.${randomUUID()}.part`;
      try {
        await mkdir(dirname(path), { recursive: true });
        // Not a write stream, which may create its file after a failed body has been reported and cleaned up.
        await writeFile(partial, body.stream());
        // Another process may have finished first, and replacing its file would break the blob that it reads.
        if (existsSync(path)) await rm(partial);
        else renameSync(partial, path);
      } catch (error) {
        await rm(partial, { force: true }).catch(() => {});
        if (!(error instanceof Error && "syscall" in error)) throw error;
        throw new InputError(
          `The model could not be saved in ${cacheFolder()} (${error.message}). Make room there, or set REPLAY_LAB_MODELS to another folder.`,
        );
      }
    },
    remove: (url) => rm(pathOf(url), { force: true }),
  },
  folder(source) {
    if (existsSync(source) && statSync(source).isDirectory()) return (name) => fileAt(join(source, name));
    if (!isFolder(source)) return undefined;
    throw new InputError(`${source} is not a folder. Name the one that holds the model's config.json.`);
  },
};
