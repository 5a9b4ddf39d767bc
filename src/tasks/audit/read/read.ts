import { InputError } from "../../../core/input-error.ts";
import type { Log } from "../log.ts";
import { pickled, readNpy, readNpz, readSafetensors } from "./arrays.ts";
import { csvReader } from "./csv.ts";
import { jsonlReader } from "./jsonl.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { type LineReader, readLines } from "./lines.ts";

export interface LogFile {
  name: string;
  blob: Blob;
}

interface Format {
  mostBytes: number;
  read(blob: Blob, onProgress: (done: number) => void): Promise<Omit<Log, "name">>;
}

function text(reader: () => LineReader<Omit<Log, "name">>): Format {
  return { mostBytes: LIMITS.textBytes, read: (blob, onProgress) => readLines(blob, reader(), onProgress) };
}

function array(read: Format["read"]): Format {
  return { mostBytes: LIMITS.arrayBytes, read };
}

const FORMATS = new Map([
  [".npy", array(async (blob) => readNpy(await blob.arrayBuffer()))],
  [".npz", array(readNpz)],
  [".safetensors", array(async (blob) => readSafetensors(await blob.arrayBuffer()))],
  [".csv", text(csvReader)],
  [".tsv", text(csvReader)],
  [".txt", text(csvReader)],
  [".jsonl", text(jsonlReader)],
  [".ndjson", text(jsonlReader)],
]);

/** Reads a log in the format that its name's ending says. Every refusal starts with that name. */
export async function readLog(
  { name, blob }: LogFile,
  onProgress = (_done: number): void => {},
): Promise<Log> {
  try {
    const ending = /\.\w+$/.exec(name.toLowerCase())?.[0] ?? "";
    if ([".pt", ".pth", ".pkl", ".pickle"].includes(ending)) throw pickled();
    const format = FORMATS.get(ending);
    if (!format) throw new InputError(`A log's name must end in one of ${[...FORMATS.keys()].join(", ")}.`);
    checkLimit(blob.size, format.mostBytes, "bytes");
    if (blob.size === 0) throw new InputError("The file is empty.");
    return { name, ...(await format.read(blob, onProgress)) };
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${name}: ${error.message}`);
    // What a Blob throws when the file behind it has changed or gone.
    if (error instanceof DOMException) throw new InputError(`${name} changed or went away. Choose it again.`);
    throw error;
  }
}
