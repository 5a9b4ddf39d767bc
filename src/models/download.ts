import { InputError, messageOf } from "../core/input-error.ts";
import type { Shelf } from "./host.ts";
import type { LoadOptions } from "./model.ts";

/** Milliseconds to wait before each further try. */
const PAUSES = [200, 1000];

/** For a model that may not be downloaded now. */
export function notStored(label: string): InputError {
  return new InputError(
    `${label} is not stored here, and a run never downloads a model unasked. Get it first, where the task's models are chosen.`,
  );
}

/** `total` is 0 where the server doesn't say. */
type OnBytes = (received: number, total: number) => void;

/** The file at `url`, from the shelf or else by way of it. Undefined if the server has no such file. */
export async function download(
  shelf: Shelf,
  url: string,
  { signal, offline }: LoadOptions,
  onBytes: OnBytes,
): Promise<Blob | undefined> {
  if (offline) return shelf.get(url);
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    try {
      return (await shelf.get(url)) ?? (await fetchOnto(shelf, url, onBytes, signal));
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof InputError) throw error;
      if (attempt === PAUSES.length) {
        throw new InputError(
          `The download of ${url} failed (${messageOf(error)}). Check the connection and try again; finished files are kept. In a browser, the server must also allow cross-origin requests.`,
        );
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSES[attempt]));
    }
  }
}

async function fetchOnto(
  shelf: Shelf,
  url: string,
  onBytes: OnBytes,
  signal?: AbortSignal,
): Promise<Blob | undefined> {
  // Past the HTTP cache, which would hold a second copy, or a bad answer for the next try.
  const { ok, status, headers, body } = await fetch(url, { signal, cache: "no-store" });
  if (!ok || !body) {
    await body?.cancel();
    if (status === 404) return undefined;
    if (status >= 500 || status === 429) throw new Error(`status ${status}`);
    throw new InputError(
      `The server refused ${url} (status ${status}). Check the model's name. If it needs a login, download it yourself and choose its folder.`,
    );
  }
  const total = Number(headers.get("content-length"));
  let received = 0;
  let isPage = false;
  const watched = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      isPage =
        received === 0 &&
        /^\s*<(!doctype|!--|html|head|body|meta|script)/i.test(
          new TextDecoder().decode(chunk.subarray(0, 512)),
        );
      if (isPage) throw new Error("A web page.");
      received += chunk.length;
      onBytes(received, total);
      stream.enqueue(chunk);
    },
  });
  try {
    await shelf.put(url, body.pipeThrough(watched));
  } catch (error) {
    // A browser's cache replaces the stream's error with one of its own.
    if (!isPage) throw error;
    throw new InputError(
      `${url} is a web page, not a model file. Check the address, or sign in to your network, and try again.`,
    );
  }
  return shelf.get(url);
}
