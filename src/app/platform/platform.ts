import { wrap } from "comlink";
import type { Platform } from "../../runs/platform.ts";
import type { LabWorker } from "../../runs/worker.ts";

export const platform: Platform = {
  cores: navigator.hardwareConcurrency,

  async asset(path) {
    try {
      const response = await fetch(new URL(path, document.baseURI));
      if (!response.ok) throw new Error(`status ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
      throw new Error(`Could not fetch ${path}. Check your connection and try again.`, { cause });
    }
  },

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
