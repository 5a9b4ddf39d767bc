import { InputError } from "../../../core/input-error.ts";
import { checkLimit } from "./limits.ts";

const CHUNK_BYTES = 1 << 20;
/** A browser inflates each piece whole, and a piece can swell a thousandfold. */
const PACKED_CHUNK_BYTES = 1 << 15;

/** A file's bytes, inflated if need be. */
export interface Source {
  size: number;
  chunks(): AsyncIterable<Uint8Array<ArrayBuffer>>;
  /** For a format that is not read from start to end. */
  whole(): Promise<Blob>;
}

export function plainSource(blob: Blob, mostBytes: number): Source {
  checkLimit(blob.size, mostBytes, "bytes");
  return { size: blob.size, chunks: () => slices(blob, CHUNK_BYTES), whole: async () => blob };
}

/** Inflates the file once and keeps nothing, so that one which swells past the limit takes no memory. */
export async function gzipSource(blob: Blob, mostBytes: number): Promise<Source> {
  checkLimit(blob.size, mostBytes, "bytes");
  let size = 0;
  for await (const chunk of inflated(blob))
    checkLimit((size += chunk.length), mostBytes, "bytes once inflated");
  async function whole(): Promise<Blob> {
    const parts: Blob[] = [];
    for await (const chunk of inflated(blob)) parts.push(new Blob([chunk]));
    return new Blob(parts);
  }
  return { size, chunks: () => inflated(blob), whole };
}

async function* slices(blob: Blob, bytes: number): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  for (let start = 0; start < blob.size; start += bytes) {
    yield new Uint8Array(await blob.slice(start, start + bytes).arrayBuffer());
  }
}

async function* inflated(blob: Blob): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const pieces = slices(blob, PACKED_CHUNK_BYTES);
  const packed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const reader = packed.pipeThrough(new DecompressionStream("gzip")).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch {
    throw new InputError("The file is not one whole gzip stream: it is damaged, cut short, or was added to.");
  } finally {
    reader.cancel().catch(() => {});
  }
}
