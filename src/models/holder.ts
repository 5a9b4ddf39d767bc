import { host as here } from "#model-host";
import type { Host } from "../tasks/task.ts";
import type { LanguageModel, LoadOptions } from "./model.ts";

export type OpenModel = (spec: string, options: LoadOptions) => Promise<LanguageModel>;

/** Shows a model's loading on the progress line of the unit `key`. */
export function reportingTo(host: Host, key: string): LoadOptions {
  let shown = "";
  return {
    onProgress({ stage, done }) {
      const status = `${stage} (${Math.floor(100 * done)}%)`;
      // A run that has stopped refuses reports, and its unit hears so at its next checkpoint.
      if (status !== shown) host.progress({ key, done: 0, status }).catch(() => {});
      shown = status;
    },
  };
}

/** How a task's worker gets its models. It holds one at a time: two may not fit in the wasm heap or on the GPU. */
export class ModelHolder {
  private readonly open: OpenModel;
  private loaded?: { spec: string; host: Host; model: LanguageModel };

  constructor(open: OpenModel) {
    this.open = open;
  }

  /** The model for the unit `key`. Rejects if the run has used other contents under that name. */
  async model(spec: string, key: string, host: Host): Promise<LanguageModel> {
    // Each run has a host of its own, and between two runs the files may have changed.
    if (this.loaded?.spec !== spec || this.loaded.host !== host) {
      await this.release();
      this.loaded = {
        spec,
        host,
        model: await this.open(spec, { ...here.inRuns, ...reportingTo(host, key) }),
      };
    }
    const { model } = this.loaded;
    await host.recordModel(key, spec, model.identity);
    return model;
  }

  async release(): Promise<void> {
    const model = this.loaded?.model;
    this.loaded = undefined;
    await model?.dispose();
  }
}
