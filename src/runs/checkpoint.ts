import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { sameBytes } from "../channel/mac.ts";

// A stored checkpoint is this line, a SHA-256 of its owner's name and its contents, and then the contents.
const MARK = utf8ToBytes("replay-lab check\n");
const CONTENTS_START = MARK.length + sha256.outputLen;

function headerOf(owner: string, contents: Uint8Array): Uint8Array {
  return concatBytes(MARK, sha256.create().update(utf8ToBytes(owner)).update(contents).digest());
}

export function sealCheckpoint(owner: string, contents: Uint8Array): Uint8Array {
  return concatBytes(headerOf(owner, contents), contents);
}

/** Undefined if it is damaged, or not this owner's. */
export function unsealCheckpoint(owner: string, stored: Uint8Array): Uint8Array | undefined {
  // Version 0.1.0 stored bare safetensors: a length in eight bytes, then JSON.
  if (new TextDecoder().decode(stored.subarray(4, 10)) === '\0\0\0\0{"') return stored;
  const contents = stored.slice(CONTENTS_START);
  return sameBytes(headerOf(owner, contents), stored.subarray(0, CONTENTS_START)) ? contents : undefined;
}
