import { sha256 } from "@noble/hashes/sha2.js";
import { range } from "../../stats/describe.ts";
import { sharedWasm } from "./wasm.ts";

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const MOST_PADDING = 72;

// SHA-256's constants are the first 32 bits of these roots' fractions.
const PRIMES = range(312).filter((n) => n > 1 && range(n).every((d) => d < 2 || n % d > 0));
const fractionBits = (root: number): number => (root % 1) * 2 ** 32;
const FIRST_STATE = Uint32Array.from(PRIMES.slice(0, 8).map(Math.sqrt), fractionBits);
const ROUND_CONSTANTS = Uint32Array.from(PRIMES.map(Math.cbrt), fractionBits);

/**
 * HMAC-SHA256 (RFC 2104) of some parts, one after another. An evaluation computes a tag or two at each step:
 * WebCrypto cannot answer at once, and a library in JavaScript takes several times as long.
 */
export function hmacSha256(key: Uint8Array): (parts: Uint8Array[]) => Uint8Array {
  const wasm = sharedWasm();
  const { kernels } = wasm;
  const table = wasm.allocate(64 + 64 + 8);
  new Uint32Array(wasm.memory.buffer, table).set(ROUND_CONSTANTS);
  let room = BLOCK_BYTES;
  let data = wasm.allocate(room / 4);

  const short = key.length > BLOCK_BYTES ? sha256(key) : key;
  const [inner, outer] = [0x36, 0x5c].map((pad) => {
    const state = wasm.allocate(8);
    new Uint32Array(wasm.memory.buffer, state).set(FIRST_STATE);
    for (let i = 0; i < BLOCK_BYTES; i++) wasm.bytes[data + i] = (short[i] ?? 0) ^ pad;
    kernels.sha256Block(state, state, data, table);
    return state;
  });

  return (parts) => {
    let length = 0;
    for (const part of parts) length += part.length;
    if (length + MOST_PADDING > room) data = wasm.allocate((room = 2 * (length + MOST_PADDING)) / 4);
    for (let i = 0, at = data; i < parts.length; at += parts[i++].length) wasm.bytes.set(parts[i], at);
    kernels.sha256Finish(inner, data, length, table);
    kernels.sha256Finish(outer, data, DIGEST_BYTES, table);
    return wasm.bytes.slice(data, data + DIGEST_BYTES);
  };
}
