import type { Rounded } from "../../channel/exact.ts";
import { bytesOf } from "../../core/safetensors.ts";

/** How a number travels, in the order of its code. A `wide` one is three float64 parts, the largest first. */
export const KINDS = ["float32", "float64", "integer", "wide"] as const;
export type Kind = (typeof KINDS)[number];

/** Monitors sum squares in float32, which larger numbers would overflow. */
const LARGEST = 1e15;

/** Keeps NaN, and turns an infinity into it. */
export function bounded(value: number): number {
  return Math.abs(value) <= LARGEST ? value : Math.sign(value) * LARGEST + (value - value);
}

/** `bytes` must have a buffer to themselves, which the message keeps. */
export function messageFrom(kind: Kind, bytes: Uint8Array): Rounded {
  const { buffer } = bytes;
  if (kind === "integer") return tokenMessage(new BigInt64Array(buffer));
  const numbers = kind === "float32" ? new Float32Array(buffer) : new Float64Array(buffer);
  if (numbers instanceof Float32Array && isModest(numbers)) return numbers;
  const stride = kind === "wide" ? 3 : 1;
  const message: Rounded = new Float32Array(numbers.length / stride);
  for (let i = 0; i < message.length; i++) message[i] = bounded(numbers[stride * i]);
  message.exact = bytes;
  return message;
}

export function tokenMessage(tokens: BigInt64Array): Rounded {
  const message: Rounded = new Float32Array(tokens.length);
  for (let i = 0; i < tokens.length; i++) message[i] = bounded(Number(tokens[i]));
  message.exact = bytesOf(tokens);
  return message;
}

export function tokensIn({ exact }: Rounded): BigInt64Array {
  return new BigInt64Array(exact?.buffer ?? new ArrayBuffer(0));
}

export function kindOf({ exact, length }: Rounded, tokens: boolean): Kind {
  const width = exact ? exact.length / length : 4;
  return width === 4 ? "float32" : width > 8 ? "wide" : tokens ? "integer" : "float64";
}

function isModest(numbers: Float32Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (Math.abs(numbers[i]) > LARGEST) return false;
  return true;
}
