import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { hmacSha256, sameBytes } from "../core/hmac.ts";
import { bytesOf } from "../core/safetensors.ts";
import { identityOf } from "./message.ts";

export { sameBytes };

export const TAG_BYTES = 32;
const NONCE_BYTES = 16;

/** What a tag covers besides the message. */
export type TagScope = "message" | "nonce" | "step" | "all";

/** Tags the messages of one episode. Sender and receiver each hold one; the attacker holds none. */
export type Signer = (scope: TagScope, step: number, message: Float32Array) => Uint8Array;

/**
 * HMAC-SHA256 over label ‖ link ‖ nonce ‖ step ‖ message, numbers little-endian. Gives a signer per nonce.
 * `link` names the sender and its receiver, so that one key can serve them all.
 */
export function keyedSigner(key: Uint8Array, label: string, link = "S0"): (nonce: Uint8Array) => Signer {
  const tagOf = hmacSha256(key, utf8ToBytes(label + link));
  const stepField = new Uint32Array(1);
  const stepBytes = bytesOf(stepField);
  // The sender and then the receiver ask for an honest frame's tag, so the last one is kept.
  // The message and the tag are copied, since an attack may change either in place.
  let last: { nonce: Uint8Array; scope: TagScope; step: number; tag: Uint8Array } | undefined;
  let lastBytes = new Uint8Array();
  return (nonce) => (scope, step, message) => {
    const bytes = identityOf(message);
    if (last?.nonce === nonce && last.scope === scope && last.step === step && sameBytes(lastBytes, bytes))
      return last.tag.slice();
    stepField[0] = step;
    const parts: Uint8Array[] = [];
    if (scope === "nonce" || scope === "all") parts.push(nonce);
    if (scope === "step" || scope === "all") parts.push(stepBytes);
    parts.push(bytes);
    last = { nonce, scope, step, tag: tagOf(parts) };
    if (lastBytes.length !== bytes.length) lastBytes = new Uint8Array(bytes.length);
    lastBytes.set(bytes);
    return last.tag.slice();
  };
}

/**
 * Signers whose key and nonces derive from a seed, which suits an experiment and no deployment.
 * Give each episode its own name.
 */
export function seededSigners(label: string, seed: number, link?: string): (episodeName: string) => Signer {
  const derive = (purpose: string): Uint8Array => sha256(utf8ToBytes(`${label}/${seed}/${purpose}`));
  let signerFor: ReturnType<typeof keyedSigner> | undefined;
  return (episodeName) => {
    // Derived on first use, as most episodes never meet a MAC.
    let signer: Signer | undefined;
    return (scope, step, message) => {
      signerFor ??= keyedSigner(derive("key"), label, link);
      signer ??= signerFor(derive(`nonce/${episodeName}`).subarray(0, NONCE_BYTES));
      return signer(scope, step, message);
    };
  };
}
