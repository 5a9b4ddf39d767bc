import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { benchAddress, exported, finishedDigest, startCondition } from "./support/bench.ts";
import { digestInFirefox } from "./support/firefox.ts";
import { expect, test } from "./support/test.ts";

// Training, tags, a fitted fallback, a lossy link and every monitor: all the arithmetic that there is.
const CONTROLS = {
  teams: "train",
  engine: "cpu",
  newSeeds: "31-32",
  "trainer.updates": 6,
  attack: "foreign",
  defense: "mac-age:2",
  fallback: "predict",
  loss: 0.1,
  jitter: 0.2,
  episodes: 40,
  monitors: "knn,pca,repeat,context-knn,context-pca,influence,consistency",
  monitorEpisodes: 40,
};

test("a plan has one digest in Chromium, Node and Firefox", async ({ page }) => {
  await startCondition(page, CONTROLS);
  const digest = await finishedDigest(page);
  expect(digest).toMatch(/^[0-9a-f]{64}$/);

  const [plan, out] = [test.info().outputPath("plan.json"), test.info().outputPath("run")];
  writeFileSync(plan, await exported(page, "plan.json"));
  const command = JSON.parse(readFileSync("package.json", "utf8")).bin["replay-lab"];
  execFileSync(process.execPath, [command, "run", plan, "--out", out, "--workers", "1"], { stdio: "pipe" });
  expect(JSON.parse(readFileSync(`${out}/summary.json`, "utf8")).digest).toBe(digest);
  expect(readFileSync(`${out}/trials.jsonl`, "utf8")).toBe((await exported(page, "trials.jsonl")).toString());

  expect(await digestInFirefox(benchAddress(CONTROLS), test.info().outputPath("firefox"))).toBe(digest);
});
