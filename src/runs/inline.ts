import type { Platform, WorkerHandle } from "./platform.ts";
import { createLabWorker } from "./worker.ts";

/** Runs units in the calling thread, where the user's own attacks, defenses and monitors are defined. */
export function inlinePlatform(asset: Platform["asset"]): Platform {
  return { cores: 1, asset, spawn: inlineWorker };
}

/** It cannot be terminated, and stops when its host next refuses it. */
export function inlineWorker(): WorkerHandle {
  const worker = createLabWorker();
  const run = async (keys: string[]): Promise<void> => {
    // Lets the page paint between units.
    await new Promise((resolve) => setTimeout(resolve));
    return worker.run(keys);
  };
  return { api: { ...worker, run }, crashed: new Promise(() => {}), terminate() {} };
}
