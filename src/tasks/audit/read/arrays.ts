import { BlobReader, configure, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { parse } from "npyjs";
import { decodeSafetensors, valuesOf } from "../../../core/safetensors.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import type { Log } from "../log.ts";
import { checkCounts, checkLimit, isUsable, LIMITS, quoted, unusable } from "./limits.ts";

type ArrayLog = Omit<Log, "name">;
/** npyjs types its result as any view of a buffer. */
type Numbers = ArrayBufferView & ArrayLike<number>;

/** Longer than any header that NumPy writes for an array of numbers. */
const HEAD_BYTES = 4096;

export function pickled(): InputError {
  return new InputError(
    "The file is a pickle, which can run code when opened. Save its array with numpy.save.",
  );
}

export function readNpy(buffer: ArrayBuffer, label = "The array"): ArrayLog {
  const { shape, dtype, fortranOrder, dataStart } = npyHeader(buffer);
  checkShape(shape, label);
  const surplus = buffer.byteLength - dataStart - shape.reduce((a, b) => a * b, Number(dtype.slice(1)));
  if (surplus < 0) throw new InputError(`${label} lacks its last ${-surplus} bytes: the file was cut short.`);
  if (surplus > 0) {
    throw new InputError(`${label} is followed by ${surplus} more bytes. Save one array to a file.`);
  }
  return logOf(parse(buffer).data as Numbers, shape, label, fortranOrder);
}

/** Parses only the file's start, so that its size is checked before its numbers are converted. */
function npyHeader(buffer: ArrayBuffer): {
  shape: number[];
  dtype: string;
  fortranOrder: boolean;
  dataStart: number;
} {
  const head = buffer.slice(0, Math.min(HEAD_BYTES, buffer.byteLength - (buffer.byteLength % 8)));
  const [first, second] = new Uint8Array(head);
  if (first === 0x80) throw pickled();
  if (first === 0x50 && second === 0x4b)
    throw new InputError("The file is a zip. If numpy.savez wrote it, name it .npz.");
  let parsed: ReturnType<typeof parse>;
  try {
    parsed = parse(head);
  } catch (error) {
    const dtype = /^Unsupported dtype: (.*)/.exec(messageOf(error))?.[1];
    if (dtype === "|O") {
      throw new InputError(
        "The array is a pickle of Python objects. For episodes of unequal length, use CSV or JSONL.",
      );
    }
    throw dtype
      ? wrongType(dtype)
      : new InputError("The file is not a plain .npy array, or its header is cut or damaged.");
  }
  const { data, shape, dtype, fortranOrder } = parsed;
  if (!/^[fiub]\d$/.test(dtype)) throw wrongType(dtype);
  const dataStart = head.byteLength - (data as Numbers).length * Number(dtype.slice(1));
  return { shape, dtype, fortranOrder, dataStart };
}

function wrongType(dtype: string): InputError {
  return new InputError(
    `The array's dtype is ${quoted(dtype)}. Save real numbers, as array.astype("<f4") gives.`,
  );
}

export async function readNpz(file: Blob): Promise<ArrayLog> {
  const damaged = (error: unknown): never => {
    throw new InputError(`The file is not a whole zip: it is damaged or cut short (${messageOf(error)}).`);
  };
  configure({ useWebWorkers: false });
  const entries = await new ZipReader(new BlobReader(file), { checkCrc32: true }).getEntries().catch(damaged);
  if (entries.some(({ filename }) => filename.endsWith(".pkl"))) throw pickled();
  const arrays = entries.filter((entry) => !entry.directory);
  const [name, entry] = theOnly(
    arrays.map((array) => [array.filename.replace(/\.npy$/, ""), array] as const),
  );
  // zip.js stops at the declared size, so a zip that lies about it cannot pass this.
  checkLimit(entry.uncompressedSize, LIMITS.arrayBytes, "bytes once inflated");
  const bytes = await entry.getData(new Uint8ArrayWriter()).catch(damaged);
  return readNpy(
    bytes.length === bytes.buffer.byteLength ? bytes.buffer : bytes.slice().buffer,
    `Array ${quoted(name)}`,
  );
}

export function readSafetensors(buffer: ArrayBuffer): ArrayLog {
  const [name, tensor] = theOnly([...decodeSafetensors(new Uint8Array(buffer))]);
  const label = `Tensor ${quoted(name)}`;
  checkShape(tensor.shape, label);
  return logOf(valuesOf(tensor, name), tensor.shape, label, false);
}

function theOnly<Named extends readonly [string, unknown]>(arrays: Named[]): Named {
  if (arrays.length === 1) return arrays[0];
  if (arrays.length === 0) throw new InputError("The file holds no array.");
  const names = arrays.slice(0, 5).map(([name]) => quoted(name));
  throw new InputError(
    `The file holds ${arrays.length} arrays (${names.join(", ")}). Save only the messages.`,
  );
}

function checkShape(shape: number[], label: string): void {
  if (shape.length < 2 || shape.length > 3 || !shape.every((size) => Number.isInteger(size) && size >= 0)) {
    throw new InputError(
      `${label} has shape [${shape.join(", ")}]; use [episodes, steps, dims] or [rows, dims].`,
    );
  }
  checkCounts(
    shape.slice(0, -1).reduce((a, b) => a * b),
    shape[shape.length - 1],
  );
}

function logOf(data: ArrayLike<number>, shape: number[], label: string, fortranOrder: boolean): ArrayLog {
  const [episodes, length, dims] = shape.length === 3 ? shape : [shape[0], 1, shape[1]];
  const [perEpisode, perStep, perNumber] = fortranOrder
    ? [1, episodes, episodes * length]
    : [length * dims, dims, 1];
  const values = new Float32Array(episodes * length * dims);
  for (let episode = 0, at = 0; episode < episodes; episode++) {
    for (let step = 0; step < length; step++) {
      for (let i = 0; i < dims; i++) {
        // Number() also converts 64-bit integers and booleans.
        const value = Number(data[episode * perEpisode + step * perStep + i * perNumber]);
        if (!isUsable(value)) {
          throw unusable(
            `${label} at [${(shape.length === 3 ? [episode, step, i] : [episode, i]).join(", ")}]`,
            String(value),
          );
        }
        values[at++] = value;
      }
    }
  }
  return {
    dims,
    columns: null,
    ids: Array.from({ length: episodes }, (_, episode) => String(episode)),
    starts: new Uint32Array(episodes + 1).map((_, episode) => episode * length),
    steps: new Float64Array(episodes * length).map((_, row) => row % length),
    values,
    notes: [],
  };
}
