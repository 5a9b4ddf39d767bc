import { CRITIC, LAYERS, LISTENER, type Layer, PARAMETERS, SPEAKER } from "../nn/networks.ts";
import { decodeSafetensors, encodeSafetensors, float32Of, type StoredTensor } from "../core/safetensors.ts";
import { InputError } from "../core/input-error.ts";
import { type Random, randomStream } from "../core/random.ts";

export { loadPolicy, type Policy } from "../nn/simd/policy.ts";

/** The weights of speaker, listener and (unless its file had none) critic, as engine/networks.ts orders them. */
export type Team = Float32Array;

const LAST_GAINS = new Map([
  [SPEAKER[2], 1],
  [LISTENER[2], 0.01],
  [CRITIC[2], 1],
]);

/** An untrained team: orthogonal weights and zero biases. */
export function newTeam(seed: number): Team {
  const random = randomStream(seed, "weights");
  const team = new Float32Array(PARAMETERS);
  for (const layer of LAYERS) {
    const { inputs, outputs, weightAt } = layer;
    const gain = LAST_GAINS.get(layer) ?? Math.SQRT2;
    const basis = orthonormal(Math.min(inputs, outputs), Math.max(inputs, outputs), random);
    for (let output = 0; output < outputs; output++) {
      for (let input = 0; input < inputs; input++) {
        const entry = outputs <= inputs ? basis[output][input] : basis[input][output];
        team[weightAt + output * inputs + input] = gain * entry;
      }
    }
  }
  return team;
}

/** Gram-Schmidt on normal draws, which is uniform over such sets of vectors. */
function orthonormal(count: number, dims: number, random: Random): Float64Array[] {
  const dot = (a: Float64Array, b: Float64Array): number => a.reduce((sum, x, i) => sum + x * b[i], 0);
  const basis: Float64Array[] = [];
  while (basis.length < count) {
    const vector = Float64Array.from({ length: dims }, () => random.normal());
    for (const earlier of basis) {
      const along = dot(vector, earlier);
      for (let i = 0; i < dims; i++) vector[i] -= along * earlier[i];
    }
    const norm = Math.sqrt(dot(vector, vector));
    basis.push(vector.map((x) => x / norm));
  }
  return basis;
}

interface Slot {
  name: string;
  shape: number[];
  start: number;
  end: number;
}

function slotsOf(layers: Layer[]): Slot[] {
  return layers.flatMap(({ name, inputs, outputs, weightAt, biasAt, end }) => [
    { name: `${name}.weight`, shape: [outputs, inputs], start: weightAt, end: biasAt },
    { name: `${name}.bias`, shape: [outputs], start: biasAt, end },
  ]);
}

/** Safetensors, as PyTorch saves the same networks. */
export function encodeTeam(team: Team): Uint8Array {
  const tensors = slotsOf(LAYERS)
    .filter(({ end }) => end <= team.length)
    .map(({ name, shape, start, end }) => [name, { shape, values: team.subarray(start, end) }]);
  return encodeSafetensors(Object.fromEntries(tensors));
}

export function decodeTeam(bytes: Uint8Array): Team {
  const tensors = decodeSafetensors(bytes);
  const hasCritic = slotsOf(CRITIC).some(({ name }) => tensors.has(name));
  const slots = slotsOf(hasCritic ? LAYERS : [...SPEAKER, ...LISTENER]);
  const team = new Float32Array(slots[slots.length - 1].end);
  for (const slot of slots) team.set(readSlot(slot, tensors), slot.start);
  // A deeper network would load without complaint and then play as a different team.
  const extra = [...tensors.keys()].find(
    (name) => /^(speaker|listener)\./.test(name) && !slots.some((slot) => slot.name === name),
  );
  if (extra) throw new InputError(`Tensor "${extra}" has no place in a team: its layers are 0, 2 and 4.`);
  return team;
}

function readSlot({ name, shape }: Slot, tensors: Map<string, StoredTensor>): Float32Array {
  const tensor = tensors.get(name);
  if (!tensor) {
    const [first] = tensors.keys();
    const found = first ? `Its ${tensors.size} tensors start with "${first}".` : "It holds no tensors.";
    throw new InputError(`The team's file has no tensor "${name}". ${found}`);
  }
  if (tensor.shape.join() !== shape.join()) {
    throw new InputError(
      `Tensor "${name}" is [${tensor.shape.join(", ")}], but must be [${shape.join(", ")}].`,
    );
  }
  if (!["F32", "F16", "BF16", "F64"].includes(tensor.dtype)) {
    throw new InputError(`Tensor "${name}" is ${tensor.dtype}, but must be F32, F16, BF16 or F64.`);
  }
  const values = float32Of(tensor, name);
  const broken = values.findIndex((value) => !Number.isFinite(value));
  if (broken >= 0) throw new InputError(`Tensor "${name}" holds ${values[broken]} at index ${broken}.`);
  return values;
}
