import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { range } from "../../stats/describe.ts";
import { hmacSha256 } from "./hmac.ts";

const random = randomStream("hmac");
const bytes = (length) => Uint8Array.from({ length }, () => random.below(256));

test.each([0, 32, 64, 65, 200])(
  "a key of %i bytes gives OpenSSL's tags, wherever the padding falls",
  (size) => {
    const key = bytes(size);
    const tagOf = hmacSha256(key);
    // The longest makes the memory grow, and leaves its bytes where the short ones are padded.
    for (const length of [...range(130), 100_000, ...range(130)]) {
      const data = bytes(length);
      const cut = random.below(length + 1);
      const tag = Buffer.from(tagOf([data.subarray(0, cut), data.subarray(cut)]));
      expect(tag.toString("hex")).toBe(createHmac("sha256", key).update(data).digest("hex"));
    }
  },
);
