import { InputError } from "../../../core/input-error.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import type { Contents } from "./reading.ts";
import type { Source } from "./source.ts";

export interface LineReader {
  /** Must not match at the end of a chunk where the next could extend the match. */
  ending: RegExp;
  /** Lines count from 1. Blank ones are counted but not passed on. */
  take(text: string, line: number): void;
  finish(): Contents;
}

export function checkLength(text: string, line: number): void {
  if (text.length > LIMITS.lineLength) {
    throw new InputError(`Line ${line} is longer than a million characters, which is the limit.`);
  }
}

/** Feeds a file to `reader` a line at a time, since a large log does not fit in one string. */
export async function readLines(
  source: Source,
  reader: LineReader,
  onProgress: (done: number) => void,
): Promise<Contents> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let unfinished = "";
  let line = 0;
  let bytesRead = 0;
  for await (const bytes of source.chunks()) {
    bytesRead += bytes.length;
    const isLast = bytesRead >= source.size;
    try {
      unfinished += decoder.decode(bytes, { stream: !isLast });
    } catch {
      throw new InputError("The file is not UTF-8 text. Save it again as UTF-8.");
    }
    const texts = (isLast ? `${unfinished}\n` : unfinished).split(reader.ending);
    unfinished = texts.pop() ?? "";
    checkLimit(line + texts.length, LIMITS.lines, "lines");
    for (const text of texts) {
      checkLength(text, ++line);
      if (/\S/.test(text)) reader.take(text, line);
    }
    checkLength(unfinished, line + 1);
    onProgress(bytesRead / source.size);
  }
  return reader.finish();
}
