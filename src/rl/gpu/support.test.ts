import { expect, test } from "vitest";
import { beacon, scouts } from "../../worlds/all.ts";
import { protocolValues } from "../../worlds/world.ts";
import { PROTOCOL_TRAINER } from "../settings.ts";
import { whyNoKernel } from "./support.ts";

const why = (world, cutsLinks = false) =>
  whyNoKernel({ world, settings: protocolValues(world.settings), trainer: PROTOCOL_TRAINER, cutsLinks });

test("Beacon and Scouts have kernels, and what has none is named", () => {
  expect([why(beacon), why(scouts)]).toEqual([undefined, undefined]);
  expect(why({ ...beacon, wgsl: undefined })).toContain('"beacon" has no WGSL');
  expect(why({ ...beacon, memory: true })).toContain("gru layer");
  expect(why({ ...beacon, algorithm: "ppo" })).toContain("PPO");
  expect(why(beacon, true)).toContain('"cut"');
  expect(why({ ...beacon, sizes: { ...beacon.sizes, hidden: [128] } })).toContain("128 wide");
  expect(why({ ...beacon, message: { ...beacon.message, head: { kind: "novel" } } })).toContain(
    "novel layer",
  );
});
