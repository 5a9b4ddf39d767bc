// The real web-llm engine in the production build. On a software adapter it takes about 40 minutes, so it runs only
// with MODEL_FOLDER set. See CONTRIBUTING.md.
import { GPU_MODEL } from "../src/models/catalog.ts";
import { folderHub } from "../src/models/web-llm/test-folder.ts";
import { exported, runStatus, untilStored } from "./support/bench.ts";
import { redirectDownloads } from "./support/hub.ts";
import { expect, test } from "./support/test.ts";

test.skip(!process.env.MODEL_FOLDER, "It needs MODEL_FOLDER.");
test.use({
  launchOptions: async ({ launchOptions }, use) =>
    use({ ...launchOptions, args: ["--enable-unsafe-webgpu", "--disable-gpu-watchdog"] }),
});

test("one press downloads Qwen and runs recall, which survives a reload and exports its trials", async ({
  page,
}, info) => {
  test.setTimeout(0);
  const hub = await folderHub("Qwen2-0.5B-Instruct-q4f32_1-ctx4k_cs1k-webgpu.wasm");
  await redirectDownloads(page, hub.build.base);
  await page.goto(`#/recall?model=${GPU_MODEL}&attack=stale&rows=2`);
  await page.getByRole("button", { name: "Download 290 MB and run" }).click();
  await expect(runStatus(page)).toBeVisible({ timeout: 0 });
  hub.close();

  const failure = runStatus(page).getByRole("alert").filter({ hasText: /\w/ });
  await Promise.race([untilStored(page, "entries", 1), failure.waitFor({ timeout: 0 })]);
  await expect(runStatus(page).getByRole("button", { name: "Pause" })).toBeVisible();
  await page.reload();
  await runStatus(page).locator("code").or(failure).waitFor({ timeout: 0 });
  await expect(failure).toHaveCount(0);
  await page.screenshot({ path: info.outputPath("finished.png"), fullPage: true });

  const lines = (await exported(page, "trials.jsonl")).toString().trim();
  console.log(lines);
  const trials = lines.split("\n").map((line) => JSON.parse(line));
  expect(trials.map(({ attack, episode }) => `${attack} ${episode}`)).toEqual([
    "clean 0",
    "clean 1",
    "stale 0",
    "stale 1",
  ]);
  expect(new Set(trials.map((trial) => trial["p.garden"])).size).toBe(4);
});
