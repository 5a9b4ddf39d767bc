import { wrap } from "comlink";
import type { Platform } from "../../runs/platform.ts";
import type { LabWorker } from "../../runs/worker.ts";
import { asset } from "./asset.ts";

export const platform: Platform = {
  cores: navigator.hardwareConcurrency,
  asset,

  spawn() {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const crashed = new Promise<never>((_, reject) => {
      worker.addEventListener("error", (event) => {
        event.preventDefault();
        reject(new Error(event.message || "its script did not load"));
      });
    });
    return { api: wrap<LabWorker>(worker), crashed, terminate: () => worker.terminate() };
  },
};
