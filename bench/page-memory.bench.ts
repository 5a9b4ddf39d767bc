// The browser's peak memory while the built page stores and exports 0.8 and 8 million trials. Linux only.
// Episodes last one step: their trials are as large to store and export, and much sooner played.
import { createReadStream, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import type { Browser, CDPSession, Page } from "@playwright/test";
import { print } from "./measure.ts";
import { onBench } from "./page-browser.ts";

/** Private memory of all the browser's processes. The page cache, which the kernel may drop, is left out. */
async function megabytes(devtools: CDPSession): Promise<number> {
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  const status = await Promise.all(
    processInfo.map(({ id }) => readFile(`/proc/${id}/status`, "utf8").catch(() => "")),
  );
  return status.reduce((total, text) => total + Number(/RssAnon:\s*(\d+)/.exec(text)?.[1] ?? 0), 0) / 1000;
}

async function peakDuring<Result>(devtools: CDPSession, work: Promise<Result>): Promise<[number, Result]> {
  let [peak, over] = [0, false];
  const result = work.finally(() => (over = true));
  while (!over) {
    peak = Math.max(peak, await megabytes(devtools));
    await setTimeout(200);
  }
  return [Math.round(peak), await result];
}

async function measure(page: Page): Promise<void> {
  const devtools = await (page.context().browser() as Browser).newBrowserCDPSession();
  await page.getByRole("button", { name: "Run condition" }).click();
  const [storing] = await peakDuring(devtools, page.locator(".run-digest").waitFor());

  await page.getByRole("button", { name: "Export" }).click();
  const saved = page.waitForEvent("download").then((download) => download.path());
  await page.getByRole("button", { name: "trials.jsonl" }).click();
  const [exporting, path] = await peakDuring(devtools, saved);

  let lines = 0;
  for await (const _ of createInterface({ input: createReadStream(path) })) lines++;
  const file = Math.round(statSync(path).size / 1e6);
  print(
    `${lines.toLocaleString("en")} trials, ${file} MB of JSONL`,
    `${storing} MB storing, ${exporting} MB exporting`,
  );
}

for (const episodes of [40_000, 400_000]) await onBench(`episodes=${episodes}&world.maxSteps=1`, measure);
