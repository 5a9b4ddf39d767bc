import { beforeAll, expect, test } from "vitest";
import { memoryStore } from "./run-store.ts";
import { runBeacon } from "./test-support.ts";

const KEY = "team.blackout-1";
const trainer = { updates: 5, environments: 4, horizon: 4 };
const FIELDS = { teams: "train", trainer, world: { maxSteps: 2 }, conditions: [{ attack: "clean" }] };

async function withCheckpoint(fields) {
  let checkpoint;
  const store = { ...memoryStore(), saveCheckpoint: async (_, bytes) => void (checkpoint = bytes) };
  return { ...(await runBeacon(fields, { store })), checkpoint };
}

let calm, other;
beforeAll(async () => {
  calm = await withCheckpoint(FIELDS);
  other = await withCheckpoint({ ...FIELDS, trainer: { ...trainer, learningRate: 0.001 } });
});

test.each([
  ["is whole", () => calm.checkpoint, false],
  ["has 4 kB of zeros inside", () => calm.checkpoint.slice().fill(0, 8192, 12_288), true],
  ["starts with 4 kB of zeros", () => calm.checkpoint.slice().fill(0, 0, 4096), true],
  ["is cut short", () => calm.checkpoint.slice(0, 20), true],
  ["is another plan's", () => other.checkpoint, true],
])("a run whose checkpoint %s ends in the undisturbed digest", async (_, checkpoint, isRefused) => {
  const [store, notices] = [memoryStore(), []];
  await store.saveCheckpoint(KEY, checkpoint());
  let trains = false;
  const { summary } = await runBeacon(FIELDS, {
    store,
    onNotice: (notice) => notices.push(notice),
    onProgress: ({ active }) => (trains ||= active.length > 0),
  });
  expect([summary.digest, trains]).toEqual([calm.summary.digest, isRefused]);
  expect(notices).toEqual(isRefused ? [expect.stringContaining("fails its checksum")] : []);
});
