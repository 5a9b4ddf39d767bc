import { readFileSync } from "node:fs";
import fc from "fast-check";
import { Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { tensorsOf as tensorsIn } from "../nn/network.ts";
import { decodeColumns, decodeSafetensors, encodeSafetensors, valuesOf } from "../core/safetensors.ts";
import { InputError } from "../core/input-error.ts";
import { beacon } from "../worlds/all.ts";
import { architectureOf, untrainedTeam } from "./architecture.ts";
import { loadPolicy } from "./policy.ts";
import { decodeTeam, encodeTeam } from "./team-file.ts";

const read = (path) => new Uint8Array(readFileSync(path));
const files = {
  pytorch: read("src/rl/fixtures/pytorch-team.safetensors"),
  exported: read("public/teams/blackout-1.safetensors"),
};

/** PyTorch's file after `change` has had its way with the tensors. */
function edited(change) {
  const entries = [...decodeSafetensors(files.pytorch)];
  const tensors = Object.fromEntries(
    entries.map(([name, t]) => [name, { shape: t.shape, values: valuesOf(t, name) }]),
  );
  change(tensors);
  return encodeSafetensors(tensors);
}

test("a new team has the protocol's sizes, orthogonal weights and zero biases", () => {
  const team = untrainedTeam(beacon, 1);
  expect(team).toHaveLength(8640 + 9225 + 4865);
  const squaredGains = [2, 2, 1, 2, 2, 1e-4, 2, 2, 1];
  const layers = Object.values(architectureOf(beacon)).flatMap((network) => network.layers.map(tensorsIn));
  const linears = layers.filter((tensors) => tensors.length > 0);
  expect(linears).toHaveLength(squaredGains.length);
  linears.forEach(([{ shape, start: weightAt }, { start: biasAt, end }], i) => {
    const [outputs, inputs] = shape;
    const weight = Matrix.from1DArray(outputs, inputs, team.subarray(weightAt, biasAt));
    const gram = outputs <= inputs ? weight.mmul(weight.transpose()) : weight.transpose().mmul(weight);
    expect(gram.div(squaredGains[i]).sub(Matrix.eye(gram.rows)).norm()).toBeLessThan(1e-5);
    expect(team.subarray(biasAt, end)).toEqual(new Float32Array(outputs));
  });
});

test.each(["pytorch", "exported"])("the %s team computes here what it computes in PyTorch", (name) => {
  const outputs = decodeColumns(read("src/rl/fixtures/pytorch-outputs.safetensors"));
  const near = (values) => [...values].map((value) => expect.closeTo(value, 4.7));
  const policy = loadPolicy(beacon, decodeTeam(beacon, files[name]));
  expect([...policy.speak(outputs.states)]).toEqual(near(outputs[`${name}.messages`]));
  expect([...policy.act(outputs[`${name}.inputs`])]).toEqual(near(outputs[`${name}.probabilities`]));
});

test("an export has PyTorch's tensors, and the bytes that PyTorch is known to load", () => {
  const hex = (bytes) => Buffer.from(bytes).toString("hex");
  const tensorsOf = (file) =>
    new Map([...decodeSafetensors(file)].map(([name, t]) => [name, { ...t, bytes: hex(t.bytes) }]));
  expect(tensorsOf(encodeTeam(beacon, decodeTeam(beacon, files.pytorch)))).toEqual(tensorsOf(files.pytorch));
  expect(hex(encodeTeam(beacon, decodeTeam(beacon, files.exported)))).toBe(hex(files.exported));
});

test("the critic is optional, and float64 gives the same team", () => {
  const file = edited((tensors) => {
    for (const [name, tensor] of Object.entries(tensors)) {
      if (name.startsWith("critic")) delete tensors[name];
      else tensor.values = Float64Array.from(tensor.values);
    }
  });
  const team = decodeTeam(beacon, file);
  expect(team).toEqual(decodeTeam(beacon, files.pytorch).subarray(0, 8640 + 9225));
  expect(decodeTeam(beacon, encodeTeam(beacon, team))).toEqual(team);
});

test.each([
  ["torch.compile of each network", (name) => name.replace(".", "._orig_mod.")],
  ["torch.compile of the whole", (name) => `_orig_mod.${name}`],
  ["DistributedDataParallel", (name) => `module.${name}`],
  ["both", (name) => `module._orig_mod.${name.replace(".", ".module.")}`],
])("a team saved from %s is the same team", (_, rename) => {
  const file = edited((tensors) => {
    for (const name of Object.keys(tensors)) {
      tensors[rename(name)] = tensors[name];
      delete tensors[name];
    }
  });
  expect(decodeTeam(beacon, file)).toEqual(decodeTeam(beacon, files.pytorch));
});

test.each([
  [
    'Two tensors stand for "speaker.0.bias"',
    (tensors) => {
      tensors["module.speaker.0.bias"] = tensors["_orig_mod.speaker.0.bias"] = tensors["speaker.0.bias"];
      delete tensors["speaker.0.bias"];
    },
  ],
  ['no tensor "listener.2.bias"', (tensors) => delete tensors["listener.2.bias"]],
  ['no tensor "critic.4.weight"', (tensors) => delete tensors["critic.4.weight"]],
  [
    '"speaker.0.weight" is [4, 64], but must be [64, 4]',
    (tensors) => tensors["speaker.0.weight"].shape.reverse(),
  ],
  [
    '"listener.0.bias" holds NaN at index 3',
    (tensors) => (tensors["listener.0.bias"].values[3] = Number.NaN),
  ],
  ['"speaker.4.bias" is U8', (tensors) => (tensors["speaker.4.bias"].values = new Uint8Array(64))],
  ['"speaker.6.bias" has no place', (tensors) => (tensors["speaker.6.bias"] = new Float32Array(64))],
])("a file is refused with: %s", (message, change) => {
  expect(() => decodeTeam(beacon, edited(change))).toThrow(message);
});

test("a damaged file gives finite weights or an InputError", () => {
  const place = fc.oneof(fc.nat(1600), fc.nat(files.pytorch.length - 1));
  fc.assert(
    fc.property(place, fc.nat(255), fc.boolean(), (at, byte, cut) => {
      let team;
      try {
        team = decodeTeam(beacon, cut ? files.pytorch.subarray(0, at) : files.pytorch.with(at, byte));
      } catch (error) {
        return error instanceof InputError;
      }
      return !cut && team.every(Number.isFinite);
    }),
  );
});
