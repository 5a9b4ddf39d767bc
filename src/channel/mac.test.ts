import fc from "fast-check";
import { expect, test } from "vitest";
import { keyedSigner, sameBytes } from "./mac.ts";

const bytes = (length) => fc.uint8Array({ minLength: length, maxLength: length });
const message = fc.float32Array({ minLength: 64, maxLength: 64, noNaN: true });

test("a tag is WebCrypto's HMAC-SHA256 of the protocol's bytes", () =>
  fc.assert(
    fc.asyncProperty(bytes(32), bytes(16), fc.nat(), message, async (key, nonce, step, numbers) => {
      const tail = Buffer.alloc(4 + 256);
      tail.writeUInt32LE(step);
      numbers.forEach((value, i) => tail.writeFloatLE(value, 4 + 4 * i));
      const secret = await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, [
        "sign",
      ]);
      const expected = await crypto.subtle.sign(
        "HMAC",
        secret,
        Buffer.concat([Buffer.from("beacon-v1S0"), nonce, tail]),
      );
      const signer = keyedSigner(key, "beacon-v1")(nonce);
      signer("message", 0, numbers);
      expect(signer("all", step, numbers)).toEqual(new Uint8Array(expected));
    }),
  ));

test("a cut tag matches nothing", () => {
  expect(sameBytes(Uint8Array.of(1, 0), Uint8Array.of(1, 0))).toBe(true);
  expect(sameBytes(Uint8Array.of(1), Uint8Array.of(1, 0))).toBe(false);
  expect(sameBytes(Uint8Array.of(1, 0), Uint8Array.of(1))).toBe(false);
});

test("writing on a message or its tag does not change what the receiver expects", () => {
  const sign = () => keyedSigner(new Uint8Array(32), "test")(new Uint8Array(16));
  const [signer, sent] = [sign(), Float32Array.of(1, 2)];
  signer("all", 0, sent).fill(0);
  signer("all", 0, sent).fill(0);
  expect(signer("all", 0, sent)).toEqual(sign()("all", 0, sent));
  sent[1] = 3;
  expect(signer("all", 0, sent)).toEqual(sign()("all", 0, sent));
});
