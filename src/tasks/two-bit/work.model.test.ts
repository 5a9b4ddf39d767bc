import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { memoryStore } from "../../runs/run-store.ts";
import { decodeBridge } from "./bridge.ts";
import { openModel } from "../../models/open.ts";
import { parseTwoBitPlan, shippedBridge } from "./plan.ts";
import { runTwoBit } from "./test-support.ts";

const SMALL = "tfjs:HuggingFaceTB/SmolLM2-135M-Instruct";

test("a bridge fitted on a real model carries the signal, and is the one that ships", {
  timeout: 600_000,
}, async () => {
  const models = { sender: SMALL, receiver: SMALL, bridge: "fit" };
  const plan = parseTwoBitPlan({
    task: "two-bit",
    ...models,
    groups: 2,
    conditions: [{ attack: "foreign" }],
  });
  const store = memoryStore();
  const { gates, trials } = await runTwoBit(plan, openModel, store);
  expect(gates.map(({ passed }) => passed)).toEqual([true, true]);
  const replayed = trials.filter(({ attack }) => attack === "foreign");
  expect(replayed.map(({ answer }) => answer)).toEqual(
    replayed.map(({ donor }) => trials[donor as number].signal),
  );
  const shipped = readFileSync(`public/${shippedBridge(SMALL, SMALL)}`);
  expect(decodeBridge(await store.data("bridge"))).toEqual(decodeBridge(shipped));
});
