import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs-core";
import { afterAll, expect, test } from "vitest";
import { openModel } from "../../../models/open.ts";
import { writeTinyModel } from "../../../models/tiny-model.ts";
import { memoryStore } from "../../../runs/run-store.ts";
import { range } from "../../../stats/describe.ts";
import { MESSAGE_DIMS, slotsOf } from "../bridge.ts";
import { QUERY, senderPrompt } from "../prompts.ts";
import { answerDistributions } from "../receiver.ts";
import { testRows } from "../rows.ts";
import { hostOf } from "../../language/test-support.ts";
import { listener, speak } from "./ends.ts";
import reference from "./fixtures/torch.json";
import { hasStalled, objective, RECIPE, trainMiddleBridge } from "./train.ts";

const folder = mkdtempSync(join(tmpdir(), "middle-"));
afterAll(() => rmSync(folder, { recursive: true }));
const model = await openModel(`tfjs:${writeTinyModel(folder)}`);

const SHORT = { ...RECIPE, trainingGroups: 2, validationGroups: 1, mostSteps: 20, stepsPerCheck: 5 };
const train = (host = hostOf(memoryStore()), open = async () => model) =>
  trainMiddleBridge({ seed: 1, key: "bridge", host, open }, SHORT);
const trained = await train();

test("the loss and every parameter's gradient are PyTorch's", async () => {
  const { lossOf, gradientOf } = await objective(model, { sender: model.width, receiver: model.width });
  expect(model.tokenize(QUERY)).toEqual(reference.query);
  const group = await model.layers.states(reference.prompts, 1);
  const parameters = Float32Array.from(range(reference.count), (i) => 0.3 * Math.sin(i * i + 1));
  expect(await lossOf(parameters, group)).toBeCloseTo(reference.loss, 4);
  const gradient = await gradientOf(parameters, group);
  expect(gradient).toHaveLength(reference.count);
  for (const { places, values } of reference.gradients) {
    const error = Math.hypot(...places.map((place, at) => gradient[place] - values[at]));
    expect(error / Math.hypot(...values)).toBeLessThan(1e-3);
  }
});

test("training lowers the held-out loss", () => {
  const { steps, losses } = trained.result as { steps: number; losses: number[] };
  expect([steps, losses.length]).toEqual([20, 4]);
  expect(losses[3]).toBeLessThan(losses[0] - 0.5);
});

test("an interrupted training goes on from its checkpoint to the same bits, and leaves no tensor", async () => {
  const before = tf.memory().numTensors;
  const host = hostOf(memoryStore());
  const stop = async ({ done }) => (done > 0.6 ? Promise.reject(new Error("Stopped")) : undefined);
  await expect(train({ ...host, progress: stop })).rejects.toThrow("Stopped");
  const shares = [];
  expect(await train({ ...host, progress: async ({ done }) => void shares.push(done) })).toEqual(trained);
  expect(Math.min(...shares)).toBe(0.5);
  expect(tf.memory().numTensors).toBe(before);
});

test("training stops where the study's did, on the study's own losses", () => {
  const theirs = Float64Array.of(1.390052, 0.730314, 0.057845, 1.006632, 2.27e-4, 3.79e-5, 2.89e-5, 2.35e-5);
  expect(range(9).filter((checks) => hasStalled(theirs.slice(0, checks), RECIPE))).toEqual([8]);
});

test("a message has slots of norm 8 and moves the answer; zeros leave the receiver as it is", async () => {
  const [message] = await speak(trained.data, model, [senderPrompt(testRows({ seed: 1, groups: 1 })[0])]);
  expect(slotsOf(message).map((slot) => Math.hypot(...slot).toFixed(4))).toEqual(Array(8).fill("8.0000"));
  const listen = listener(trained.data, model);
  const heard = [message, new Float32Array(MESSAGE_DIMS)].map((one) => ({ message: one, query: QUERY }));
  const [moved, silent] = await listen(heard);
  expect([silent]).toEqual(await answerDistributions(model, [model.tokenize(QUERY)]));
  expect(moved).not.toEqual(silent);
  expect(await listen(heard.slice(0, 1))).toEqual([moved]);
});

test("an engine that exposes no layers is refused", async () => {
  await expect(train(undefined, async () => ({ ...model, layers: undefined }))).rejects.toThrow(
    "no middle layer",
  );
});
