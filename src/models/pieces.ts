// A large file reaches its shelf in pieces: a download can then go on from the last one, and a private
// window, which refuses a cache entry of 269 MB, takes it.
import type { Shelf } from "./host.ts";

/** Every piece has this size but a file's last, which is shorter and may be empty. */
export const PIECE_BYTES = 2 ** 23;

/** The start of a file. `edition` tells it from another file that had the same address. */
export interface Pieces {
  edition: string;
  blobs: Blob[];
}

/** Gives the next `length` bytes of a file, or fewer at its end. */
export type Take = (length: number) => Promise<Blob>;

const prefixOf = (url: string): string => `${url}.piece-`;
const addressOf = (url: string, edition: string, index: number): string =>
  `${prefixOf(url)}${edition}-${index}`;
const isWhole = ({ blobs }: Pieces): boolean => blobs.some(({ size }) => size < PIECE_BYTES);

/** The pieces that are kept of a file, up to the first gap. */
export async function piecesOf(shelf: Shelf, url: string): Promise<Pieces> {
  const first = (await shelf.list(prefixOf(url))).find((address) => address.endsWith("-0"));
  const edition = first?.slice(prefixOf(url).length, -"-0".length) ?? "";
  const blobs: Blob[] = [];
  for (let blob; (blob = await shelf.get(addressOf(url, edition, blobs.length))); ) blobs.push(blob);
  return { edition, blobs };
}

/** The whole file, if the shelf has it. */
export async function stored(shelf: Shelf, url: string): Promise<Blob | undefined> {
  const file = await shelf.get(url);
  if (file) return file;
  const pieces = await piecesOf(shelf, url);
  if (!isWhole(pieces)) return undefined;
  if (!shelf.joinsPieces) return new Blob(pieces.blobs);
  await shelf.put(url, new Blob(pieces.blobs));
  await dropPieces(shelf, url);
  return shelf.get(url);
}

/** Stores a file from its piece `index` on. */
export async function store(shelf: Shelf, url: string, take: Take, edition = "", index = 0): Promise<void> {
  for (; ; index++) {
    const piece = await take(PIECE_BYTES);
    const isLast = piece.size < PIECE_BYTES;
    await shelf.put(isLast && index === 0 ? url : addressOf(url, edition, index), piece);
    if (isLast) return;
  }
}

export async function dropPieces(shelf: Shelf, url: string): Promise<void> {
  for (const address of await shelf.list(prefixOf(url))) await shelf.remove(address);
}

export async function forget(shelf: Shelf, url: string): Promise<void> {
  await shelf.remove(url);
  await dropPieces(shelf, url);
}
