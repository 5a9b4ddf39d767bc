import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { adamStep, newAdam } from "./adam.ts";
import { decodeColumns } from "../core/safetensors.ts";

test("clipping and Adam take PyTorch's steps", () => {
  const pytorch = decodeColumns(readFileSync("src/nn/fixtures/pytorch-adam.safetensors"));
  const weights = new Float32Array(pytorch.weights.length);
  const adam = newAdam(weights.length);
  for (let at = 0; at < pytorch.gradients.length; at += weights.length) {
    const gradient = pytorch.gradients.subarray(at, at + weights.length);
    adamStep(weights, gradient, adam, { learningRate: 3e-4, gradientClip: 0.5 });
  }
  weights.forEach((weight, i) => expect(weight / pytorch.weights[i]).toBeCloseTo(1, 5));
});
