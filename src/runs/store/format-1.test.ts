import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { summarize } from "../../tasks/tasks.ts";
import { openDatabase } from "./database.ts";
import { trialsStream } from "./exports.ts";
import { memoryRuns } from "./runs.ts";
import { restoreDatabase } from "./testing.ts";
import { importZip } from "./zip.ts";

// Version 0.1.0 wrote these fixtures. Never write them again: every later version must open them as they are.
// Nothing here computes a unit, so a change to the simulation cannot break these tests.

const fixture = (name) => readFileSync(`src/runs/fixtures/${name}`);

async function expectTheRun({ plan }, store) {
  const { digest, rows } = summarize(plan, await store.entries());
  expect(digest).toBe("9a4d7c667b38ebff449232e6d1435afd4aa36d176518a07af62103c2705bf588");
  expect(rows.filter(({ measure }) => measure === "success").map(({ mean }) => mean)).toEqual([
    1, 0.85, 0.45,
  ]);
  const lines = (await new Response(trialsStream(plan, store)).text()).trim().split("\n");
  expect(lines).toHaveLength(60);
  expect(JSON.parse(lines[20])).toMatchObject({ attack: "stale", episode: 0, steps: 18, return: 1.486883 });
}

test("a run zip of format 1 opens", async () => {
  const runs = memoryRuns();
  const record = await importZip(new Blob([fixture("run-format-1.zip")]), "old", runs);
  await expectTheRun(record, runs.store(record.id));
});

test("a database of format 1 opens", async () => {
  await restoreDatabase("src/runs/fixtures/database-format-1.json");
  const runs = await openDatabase();
  const [interrupted, finished] = await runs.list();
  expect(interrupted).toMatchObject({ name: "Interrupted", status: "running", plan: { seeds: [101] } });
  expect(finished).toMatchObject({ name: "Finished", status: "done" });
  await expectTheRun(finished, runs.store(finished.id));
});
