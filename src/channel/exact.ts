import { bytesOf } from "../core/safetensors.ts";

/** A message whose own numbers are wider than float32. Monitors see the rounded ones, and the wire has `exact`. */
export type Rounded = Float32Array & { exact?: Uint8Array };

/** The bytes that tell a message from every other, which tags and the repeat check must cover. */
export function wireBytes(message: Rounded): Uint8Array {
  return message.exact ?? bytesOf(message);
}
