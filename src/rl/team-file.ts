import { InputError } from "../core/input-error.ts";
import { decodeSafetensors, encodeSafetensors, float32Of, type StoredTensor } from "../core/safetensors.ts";
import { type Network, type Tensor, tensorsOf } from "../nn/network.ts";
import type { World } from "../worlds/world.ts";
import { architectureOf, type Team } from "./architecture.ts";

/** What `torch.compile`, DataParallel and DistributedDataParallel add to names, at any depth. */
const WRAPPERS = /(?<=^|\.)(?:_orig_mod|module)\./g;

function tensorsIn(...networks: Network[]): Tensor[] {
  return networks.flatMap(({ layers }) => layers.flatMap(tensorsOf));
}

/** Safetensors, as PyTorch saves the same networks. */
export function encodeTeam(world: World, team: Team): Uint8Array {
  const { speaker, listener, critic } = architectureOf(world);
  const tensors = tensorsIn(speaker, listener, critic)
    .filter(({ end }) => end <= team.length)
    .map(({ name, shape, start, end }) => [name, { shape, values: team.subarray(start, end) }]);
  return encodeSafetensors(Object.fromEntries(tensors));
}

export function decodeTeam(world: World, bytes: Uint8Array): Team {
  const { speaker, listener, critic } = architectureOf(world);
  const stored = unwrapped(decodeSafetensors(bytes));
  const hasMemory = [...stored.keys()].some((name) => /^listener\.\d+\.weight_hh$/.test(name));
  if (hasMemory !== Boolean(world.memory) && stored.has("listener.0.weight")) {
    throw new InputError(
      `This team's listener has ${hasMemory ? "a" : "no"} GRU, so set memory to ${hasMemory}.`,
    );
  }
  const hasCritic = tensorsIn(critic).some(({ name }) => stored.has(name));
  const tensors = hasCritic ? tensorsIn(speaker, listener, critic) : tensorsIn(speaker, listener);
  const team = new Float32Array((hasCritic ? critic : listener).end);
  for (const tensor of tensors) team.set(readTensor(tensor, stored), tensor.start);
  // A deeper network would load without complaint and then play as a different team.
  const extra = [...stored.keys()].find(
    (name) => /^(speaker|listener)\./.test(name) && !tensors.some((tensor) => tensor.name === name),
  );
  if (extra) {
    const places = listener.layers.flatMap(({ start, end }, index) => (start < end ? index : []));
    throw new InputError(`Tensor "${extra}" has no place in a team: its layers are ${places.join(", ")}.`);
  }
  return team;
}

/** Of two tensors that differ only in wrappers, the one with none counts: the other is some copy's. */
function unwrapped(stored: Map<string, StoredTensor>): Map<string, StoredTensor> {
  const plain = new Map(stored);
  for (const [name, tensor] of stored) {
    const bare = name.replace(WRAPPERS, "");
    if (bare === name) continue;
    if (plain.has(bare) && !stored.has(bare)) {
      throw new InputError(`Two tensors stand for "${bare}". Save one team in a file.`);
    }
    plain.delete(name);
    if (!stored.has(bare)) plain.set(bare, tensor);
  }
  return plain;
}

function readTensor({ name, shape }: Tensor, tensors: Map<string, StoredTensor>): Float32Array {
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
