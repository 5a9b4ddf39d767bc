import "fake-indexeddb/auto";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { parsePlan, summarize } from "../tasks/tasks.ts";
import { runPlan } from "./run.ts";
import { decodeLink } from "./share/link.ts";
import { openDatabase } from "./store/database.ts";
import { trialsStream } from "./store/exports.ts";
import { memoryRuns } from "./store/runs.ts";
import { restoreDatabase } from "./store/testing.ts";
import { importZip } from "./store/zip.ts";
import { testPlatform as platform } from "./test-support.ts";
import { verifyRun } from "./verify.ts";

// Version 0.1.0 wrote these fixtures. Never write them again: every later version must open them as they are.

const FOLDER = "src/runs/fixtures/0.1.0";
const DIGESTS = {
  run: "0f3fef2f52c17d8e41fa52e4d527ae28cab509419b1ff508a8f70584cf748ec1",
  bench: "df0849d8bc3a82fb42d89e743da8a4785c0212ca0c6efc18efacf17598e5f8a2",
  trained: "7de700851fab12f87a8b92482fe10ab950efcdc17209a9db26bfbbf16cc8249b",
};

const text = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");
const linesOf = (jsonl) =>
  jsonl
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const scratch = mkdtempSync(join(tmpdir(), "replay-lab-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Runs the plan of a fixture's folder again, in a copy of it. */
async function resumeFolder(name) {
  const out = join(scratch, name);
  cpSync(`${FOLDER}/${name}`, out, { recursive: true });
  const [notices, reports] = [[], []];
  const summary = await run(JSON.parse(text(`${name}/plan.json`)), {
    out,
    workers: 0,
    onNotice: (notice) => notices.push(notice),
    onProgress: ({ active }) => reports.push(...active),
  });
  return { summary, notices, reports };
}

describe("a finished run of 0.1.0", () => {
  test("opens from its zip with every trial and mean, and verifies", async () => {
    const runs = memoryRuns();
    const { id, plan } = await importZip(new Blob([readFileSync(`${FOLDER}/run.zip`)]), "old", runs);
    const store = runs.store(id);
    const trials = linesOf(await new Response(trialsStream(plan, store)).text());
    expect(trials).toMatchObject(linesOf(text("run/trials.jsonl")));
    const { rows } = summarize(plan, await store.entries());
    for (const { measure, attack, defense, perTeam } of JSON.parse(text("run/summary.json")).rows) {
      expect(rows).toContainEqual(
        expect.objectContaining({ measure, attack, perTeam, ...(defense && { defense }) }),
      );
    }
    expect((await verifyRun({ plan, original: store, platform })).summary.digest).toBe(DIGESTS.run);
  });

  test("is finished when its folder is run again", async () => {
    const { summary, notices } = await resumeFolder("run");
    expect([summary.digest, notices]).toEqual([DIGESTS.run, []]);
  });
});

test("a half-trained folder of 0.1.0 resumes from its checkpoint", async () => {
  const { summary, reports } = await resumeFolder("half-trained");
  expect(summary.digest).toBe(DIGESTS.trained);
  expect(reports[0].done).toBeGreaterThan(0.05);
});

test("a link of 0.1.0 opens and verifies", async () => {
  const { summary } = decodeLink(text("link.txt").trim());
  expect(summary).toMatchObject({ version: "0.1.0", digest: DIGESTS.bench });
  expect(summary.rows.find(({ measure }) => measure === "auroc")).toMatchObject({
    attack: "stale",
    monitor: "pca",
    n: 2,
  });
  expect((await verifyRun({ plan: summary.plan, platform })).summary.digest).toBe(DIGESTS.bench);
});

test("a database of 0.1.0 opens: its finished run verifies, and its paused one resumes", async () => {
  await restoreDatabase(`${FOLDER}/database.json`);
  const runs = await openDatabase();
  const [paused, finished] = await runs.list();
  expect([paused.name, finished.name]).toEqual([
    "Stale replay · 1 new team",
    "Stale replay · 2 shipped teams",
  ]);
  // The page uses a stored plan as it is, so it must equal what parsing it would give.
  expect([paused.plan, finished.plan]).toEqual([parsePlan(paused.plan), parsePlan(finished.plan)]);

  const original = runs.store(finished.id);
  expect(summarize(finished.plan, await original.entries()).digest).toBe(DIGESTS.bench);
  expect((await verifyRun({ plan: finished.plan, original, platform })).summary.digest).toBe(DIGESTS.bench);

  const reports = [];
  const onProgress = ({ active }) => reports.push(...active);
  const { digest } = await runPlan({ plan: paused.plan, store: runs.store(paused.id), platform, onProgress });
  expect(digest).toBe(DIGESTS.trained);
  expect(reports[0].done).toBeGreaterThan(0.05);
});
