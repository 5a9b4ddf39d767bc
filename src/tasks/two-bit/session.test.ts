import { expect, test } from "vitest";
import { memoryStore } from "../../runs/run-store.ts";
import { parseTwoBitPlan } from "./plan.ts";
import { hostOf } from "../language/test-support.ts";
import { countingModel } from "./test-support.ts";
import { twoBitWorkOn } from "./work.ts";

/** A receiver that spells texts with other tokens, so that its bridge has other targets. */
function shifted() {
  const model = countingModel();
  return { ...model, tokenize: (text) => model.tokenize(text).map((id) => (id + 1) % model.vocabulary) };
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
