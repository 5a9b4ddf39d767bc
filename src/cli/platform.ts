import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { inlineWorker } from "../runs/inline.ts";
import type { Platform } from "../runs/platform.ts";
import { readWhole } from "./files.ts";

// Both src/cli and dist/node lie two folders below the package's root.
const root = join(fileURLToPath(import.meta.url), "../../..");

export const pageFolder = join(root, "dist/page");

// The package holds the shipped files only once, inside the built page.
const assets = existsSync(join(root, "public")) ? join(root, "public") : pageFolder;

/** Where the bundle's files are, each under its name in scripts/build-node.js. */
export const bundleFolder = join(root, "dist/node");

/** Each of its workers loads the plugin, if there is one. */
export const platformWith = (plugin?: string): Platform => ({
  cores: availableParallelism(),
  asset: (path) => readWhole(join(assets, path)),
  spawn(engine) {
    // Ending a thread while it uses Dawn aborts the whole process, so the GPU is driven from this one.
    if (engine === "gpu") return inlineWorker();
    const worker = new Worker(join(bundleFolder, "worker.js"), {
      // No inherited flags: some, such as --input-type, keep a worker from starting.
      execArgv: [],
      workerData: { plugin },
      // Four times the default, so that fewer of a block's episodes are copied by the collector before they die.
      resourceLimits: { maxYoungGenerationSizeMb: 192 },
    });
    const crashed = new Promise<never>((_, reject) => {
      worker.on("error", reject);
      worker.on("exit", (code) => reject(new Error(`A worker stopped with code ${code}.`)));
    });
    // Terminating is an exit too, and nobody waits for that one.
    crashed.catch(() => {});
    return { api: wrap(nodeEndpoint(worker)), crashed, terminate: () => void worker.terminate() };
  },
});

export const nodePlatform = platformWith();
