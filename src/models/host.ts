import type { LoadOptions } from "./model.ts";

/** Downloaded files and their pieces (pieces.ts), by URL. */
export interface Shelf {
  get(url: string): Promise<Blob | undefined>;
  /** Keeps the whole body or nothing. */
  put(url: string, body: Blob): Promise<void>;
  remove(url: string): Promise<void>;
  /** The URLs that start with `prefix`. */
  list(prefix: string): Promise<string[]>;
  /** Set where other programs read the files, which must therefore end up whole. */
  joinsPieces: boolean;
}

/** What differs between a browser and Node. package.json's "#model-host" picks one at build time. */
export interface Host {
  downloads: Shelf;
  /** Where fitted bridges are kept for later runs, if they are. */
  bridges?: Pick<Shelf, "get" | "put">;
  /** How a run opens its models. */
  inRuns: LoadOptions;
  /** Seconds of silence that a download puts up with, if the user has set them. */
  timeout?(): number | undefined;
  /** Reads the files of the user's own folder, if `source` names one. */
  folder(source: string): ((name: string) => Promise<Blob | undefined>) | undefined;
  /** The address of tfjs's WebAssembly. */
  wasm: string;
}
