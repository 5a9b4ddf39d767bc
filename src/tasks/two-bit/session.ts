import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Host } from "../task.ts";
import { decodeBridge } from "./bridge.ts";
import { type Codec, latentCodec, textCodec } from "./codec.ts";
import type { LanguageModel, LoadOptions } from "../../models/model.ts";
import type { Arm, TwoBitPlan } from "./plan.ts";
import { decodeTable } from "./table.ts";
import { Traffic } from "./traffic.ts";
import { BRIDGE_KEY, sendKey } from "./units.ts";

export type OpenModel = (spec: string, options: LoadOptions) => Promise<LanguageModel>;

export async function codecOf(channel: Arm["channel"], host: Host): Promise<Codec> {
  return channel === "text" ? textCodec : latentCodec(decodeBridge(await host.data(BRIDGE_KEY)));
}

/** What a worker keeps from one unit to the next. No result depends on it. */
export class Session {
  private readonly open: OpenModel;
  private loaded?: { spec: string; model: LanguageModel };
  private recent?: { source: string; traffic: Traffic };

  constructor(open: OpenModel) {
    this.open = open;
  }

  /** Holds one model at a time: two may not fit in the wasm heap or on the GPU. */
  async model(spec: string, key: string, host: Host): Promise<LanguageModel> {
    if (this.loaded?.spec === spec) return this.loaded.model;
    await this.release();
    const model = await this.open(spec, {
      onProgress: ({ stage, done }) =>
        void host.progress({ key, done: 0, status: `${stage} (${Math.floor(100 * done)}%)` }),
    });
    this.loaded = { spec, model };
    return model;
  }

  async release(): Promise<void> {
    const model = this.loaded?.model;
    this.loaded = undefined;
    await model?.dispose();
  }

  /** Fitting the monitors takes seconds, so the last channel's traffic is kept while its inputs stay the same. */
  async traffic(plan: TwoBitPlan, channel: Arm["channel"], host: Host): Promise<Traffic> {
    const spoken = await host.data(sendKey(channel));
    const source = `${plan.seed}/${bytesToHex(sha256(spoken))}`;
    if (this.recent?.source !== source) {
      this.recent = { source, traffic: new Traffic(plan, await codecOf(channel, host), decodeTable(spoken)) };
    }
    return this.recent.traffic;
  }
}
