/** Downloaded files, by their URL. */
export interface Shelf {
  get(url: string): Promise<Blob | undefined>;
  /** Keeps the whole body or nothing. */
  put(url: string, body: ReadableStream<Uint8Array>): Promise<void>;
  remove(url: string): Promise<void>;
}

/** What differs between a browser and Node. package.json's "#model-host" picks one at build time. */
export interface Host {
  downloads: Shelf;
  /** Reads the files of the user's own folder, if `source` names one. */
  folder(source: string): ((name: string) => Promise<Blob | undefined>) | undefined;
  /** The address of tfjs's WebAssembly. */
  wasm: string;
}
