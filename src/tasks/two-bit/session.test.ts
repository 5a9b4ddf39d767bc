import { expect, onTestFinished, test, vi } from "vitest";
import { host as here } from "../../models/host-node.ts";
import { memoryStore } from "../../runs/run-store.ts";
import { parseTwoBitPlan } from "./plan.ts";
import { hostOf } from "../language/test-support.ts";
import { countingModel } from "./test-support.ts";
import { twoBitWorkOn } from "./work.ts";

/** A receiver that spells texts with other tokens, so that its bridge has other targets. */
function shifted() {
  const model = countingModel();
  return {
    ...model,
    identity: "shifted",
    tokenize: (text) => model.tokenize(text).map((id) => (id + 1) % model.vocabulary),
  };
}

const open = async (spec) => (spec === "tfjs:shifted" ? shifted() : countingModel());

async function answers(work, receiver) {
  const conditions = [{ attack: "clean" }];
  const plan = parseTwoBitPlan({ task: "two-bit", sender: "tfjs:plain", receiver, groups: 1, conditions });
  const store = memoryStore();
  const keys = ["bridge", "send.latent", "answers.latent.plain.0"];
  await work.run(plan, keys, "cpu", hostOf(store));
  return store.entries();
}

test("a second run in one thread, with the same sender, gets its own receiver's bridge", async () => {
  const work = twoBitWorkOn(open);
  await answers(work, "tfjs:plain");
  expect(await answers(work, "tfjs:shifted")).toEqual(await answers(twoBitWorkOn(open), "tfjs:shifted"));
});

test("a kept bridge serves the same models and seed, and never a Verify", async () => {
  const files = new Map();
  here.bridges = { get: async (url) => files.get(url), put: async (url, file) => void files.set(url, file) };
  onTestFinished(() => (here.bridges = undefined));
  async function bridge(fields, allowsCache = true) {
    const plan = parseTwoBitPlan({
      task: "two-bit",
      sender: "tfjs:plain",
      receiver: "tfjs:plain",
      ...fields,
    });
    const [store, notice] = [memoryStore(), vi.fn()];
    const host = { ...hostOf(store), notice, allowsCache: async () => allowsCache };
    await twoBitWorkOn(open).run(plan, ["bridge"], "cpu", host);
    return { hash: (await store.entries()).get("bridge").hash, isKept: notice.mock.calls.length > 0 };
  }
  const { hash, isKept } = await bridge();
  expect(isKept).toBe(false);
  expect(await bridge({ groups: 2, sender: "tfjs:renamed" })).toEqual({ hash, isKept: true });
  expect(await bridge({}, false)).toEqual({ hash, isKept: false });
  for (const other of [{ seed: 2 }, { sender: "tfjs:shifted" }, { receiver: "tfjs:shifted" }])
    expect(await bridge(other)).toEqual({ hash: expect.not.stringContaining(hash), isKept: false });
});
