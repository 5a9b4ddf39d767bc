import { InputError } from "../../../core/input-error.ts";
import { LIMITS } from "./limits.ts";

const CHUNK_BYTES = 1 << 20;

export interface LineReader<Result> {
  /** Must not match at the end of a chunk where the next could extend the match. */
  ending: RegExp;
  /** Lines count from 1. Blank ones are counted but not passed on. */
  take(text: string, line: number): void;
  finish(): Result;
}

/** Feeds a file to `reader` a line at a time, since a large log does not fit in one string. */
export async function readLines<Result>(
  file: Blob,
  reader: LineReader<Result>,
  onProgress: (done: number) => void,
): Promise<Result> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let unfinished = "";
  let line = 0;
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const bytes = await file.slice(start, start + CHUNK_BYTES).arrayBuffer();
    const isLast = start + CHUNK_BYTES >= file.size;
    try {
      unfinished += decoder.decode(bytes, { stream: !isLast });
    } catch {
      throw new InputError("The file is not UTF-8 text. Save it again as UTF-8.");
    }
    const texts = (isLast ? `${unfinished}\n` : unfinished).split(reader.ending);
    const tooLong = texts.findIndex((text) => text.length > LIMITS.lineLength);
    if (tooLong >= 0) {
      throw new InputError(
        `Line ${line + tooLong + 1} is longer than a million characters, which is the limit.`,
      );
    }
    unfinished = texts.pop() ?? "";
    for (const text of texts) {
      line++;
      if (/\S/.test(text)) reader.take(text, line);
    }
    onProgress(Math.min(1, (start + CHUNK_BYTES) / file.size));
  }
  return reader.finish();
}
