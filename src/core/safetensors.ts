import * as z from "zod";
import { InputError } from "./input-error.ts";

const ARRAYS = { F64: Float64Array, F32: Float32Array, I32: Int32Array, U16: Uint16Array, U8: Uint8Array };
type NativeType = keyof typeof ARRAYS;
export type Values = Float64Array | Float32Array | Int32Array | Uint16Array | Uint8Array;

const WIDTHS: Record<string, number> = { F64: 8, F32: 4, I32: 4, F16: 2, BF16: 2, U16: 2, U8: 1 };

/** A tensor as the file holds it: little-endian bytes in row-major order. */
export interface StoredTensor {
  dtype: string;
  shape: number[];
  bytes: Uint8Array;
}

const size = z.int().nonnegative();
const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(size),
  data_offsets: z.tuple([size, size]),
});

export interface TensorEntry {
  dtype: string;
  shape: number[];
  /** Byte offsets from the start of the file. */
  start: number;
  end: number;
}

/** How many bytes the header takes, judged from a file's first eight. */
export function headerLength(head: Uint8Array): number {
  if (head[0] === 0x50 && head[1] === 0x4b && head[2] === 3) throw pickled();
  if (head.length < 8) throw new InputError("The file is too short to be safetensors.");
  const length = new DataView(head.buffer, head.byteOffset).getBigUint64(0, true);
  if (length <= 100_000_000) return 8 + Number(length);
  throw head[0] === 0x80 ? pickled() : new InputError("The file is not in the safetensors format.");
}

function pickled(): InputError {
  return new InputError(
    "The file is a pickle or a zip, as torch.save writes. Save it with safetensors.torch.save_file instead.",
  );
}

/** Where each tensor lies. `head` is any start of the file that covers the header. */
export function readHeader(head: Uint8Array): Map<string, TensorEntry> {
  const length = headerLength(head);
  if (head.length < length) throw new InputError("The file ends inside its header: it was cut short.");
  let header: Record<string, z.infer<typeof entrySchema>>;
  try {
    const { __metadata__: _, ...entries } = JSON.parse(new TextDecoder().decode(head.subarray(8, length)));
    header = z.record(z.string(), entrySchema).parse(entries);
  } catch {
    throw new InputError("The file's safetensors header is damaged.");
  }
  return new Map(
    Object.entries(header).map(
      ([
        name,
        {
          dtype,
          shape,
          data_offsets: [start, end],
        },
      ]) => {
        if (Object.hasOwn(WIDTHS, dtype) && end - start !== shape.reduce((a, b) => a * b, WIDTHS[dtype])) {
          throw new InputError(
            `Tensor "${name}" has ${end - start} bytes, which is not ${dtype} [${shape.join(", ")}].`,
          );
        }
        return [name, { dtype, shape, start: length + start, end: length + end }];
      },
    ),
  );
}

export function decodeSafetensors(file: Uint8Array): Map<string, StoredTensor> {
  return new Map(
    [...readHeader(file)].map(([name, { dtype, shape, start, end }]) => {
      if (end > file.length) throw new InputError(`The file ends inside tensor "${name}": it was cut short.`);
      return [name, { dtype, shape, bytes: file.subarray(start, end) }];
    }),
  );
}

/** A copy of a tensor's numbers, in the typed array of its own dtype. */
export function valuesOf({ dtype, bytes }: StoredTensor, name: string): Values {
  // Copied, since a tensor need not be aligned in its file.
  const { buffer } = new Uint8Array(bytes);
  if (Object.hasOwn(ARRAYS, dtype)) return new ARRAYS[dtype as NativeType](buffer);
  if (dtype !== "BF16" && dtype !== "F16") {
    throw new InputError(`Tensor "${name}" is ${dtype}; use one of ${Object.keys(WIDTHS).join(", ")}.`);
  }
  const halves = new Uint16Array(buffer);
  const words = new Uint32Array(halves.length);
  const floats = new Float32Array(words.buffer);
  if (dtype === "BF16") for (let i = 0; i < halves.length; i++) words[i] = halves[i] << 16;
  else for (let i = 0; i < halves.length; i++) floats[i] = fromHalf(halves[i]);
  return floats;
}

export function float32Of(tensor: StoredTensor, name: string): Float32Array {
  const values = valuesOf(tensor, name);
  return values instanceof Float32Array ? values : new Float32Array(values);
}

function fromHalf(half: number): number {
  const exponent = (half >> 10) & 31;
  const fraction = half & 1023;
  const special = fraction ? Number.NaN : Infinity;
  const finite = (exponent ? (1024 + fraction) * (1 << (exponent - 1)) : fraction) / (1 << 24);
  return (half & 0x8000 ? -1 : 1) * (exponent === 31 ? special : finite);
}

/** Writes tensors in the order given. One with no shape is a vector. */
export function encodeSafetensors(
  tensors: Record<string, Values | { shape: number[]; values: Values }>,
): Uint8Array {
  let offset = 0;
  const parts = Object.entries(tensors).map(([name, tensor]) => {
    const { shape, values } = "shape" in tensor ? tensor : { shape: [tensor.length], values: tensor };
    const dtype = Object.entries(ARRAYS).find(([, type]) => values instanceof type)?.[0];
    const start = offset;
    offset += values.byteLength;
    return { name, values, entry: { dtype, shape, data_offsets: [start, offset] } };
  });
  const json = new TextEncoder().encode(
    JSON.stringify(Object.fromEntries(parts.map((p) => [p.name, p.entry]))),
  );
  const dataStart = 8 + Math.ceil(json.length / 8) * 8;
  const file = new Uint8Array(dataStart + offset).fill(0x20, 8, dataStart);
  new DataView(file.buffer).setBigUint64(0, BigInt(dataStart - 8), true);
  file.set(json, 8);
  for (const { values, entry } of parts) file.set(bytesOf(values), dataStart + entry.data_offsets[0]);
  return file;
}

/** Reads back a file of our own that holds named vectors. */
export function decodeColumns<Columns extends Record<string, Values>>(file: Uint8Array): Columns {
  const entries = [...decodeSafetensors(file)].map(([name, tensor]) => [name, valuesOf(tensor, name)]);
  return Object.fromEntries(entries) as Columns;
}

export function bytesOf(values: ArrayBufferView): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}
