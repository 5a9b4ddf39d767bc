import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { restoreDump } from "../src/runs/store/database-dump.ts";
import { finishedDigest, runStatus } from "./support/bench.ts";
import { expect, test } from "./support/test.ts";

const fixture = (name: string) => readFileSync(`src/runs/fixtures/0.2.0/${name}`);
const profile = JSON.parse(gunzipSync(fixture("profile.json.gz")).toString());
const digests = JSON.parse(fixture("digests.json").toString());

/** Fills the browser's storage as version 0.2.0 left it, before any script of the page has run. */
async function restoreProfile(page: Page) {
  await page.goto("icon.svg");
  for (const database of profile.databases) await page.evaluate(restoreDump, database);
  await page.evaluate(
    async (stored) => {
      Object.assign(localStorage, stored.localStorage);
      Object.assign(sessionStorage, stored.sessionStorage);
      for (const name of Object.keys(stored.caches)) {
        const cache = await caches.open(name);
        for (const { url, headers, base64 } of stored.caches[name]) {
          const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
          await cache.put(url, new Response(bytes, { headers }));
        }
      }
    },
    { ...profile, databases: [] },
  );
}

async function openRun(page: Page, name: RegExp) {
  await page.goto("#/runs");
  await page.getByRole("list", { name: "Runs" }).getByRole("link", { name }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
}

test("a browser profile of 0.2.0 opens whole: runs, checkpoint, model and notebooks", async ({ page }) => {
  await restoreProfile(page);
  await page.goto("./#/runs");
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("listitem")).toHaveCount(5);

  for (const [name, digest, verdict] of [
    [/^Table 2: MAC$/, digests["profile-bench"], "Verified"],
    [/^scouts$/, digests.scouts, "Verified"],
    [/^python$/, digests.python, /cannot replay/],
    // Verifying this one needs the stored model.
    [/Recall · tiny-model/, digests["profile-recall"], "Verified"],
  ]) {
    await openRun(page, name);
    expect(await finishedDigest(page)).toBe(digest);
    await expect(page.locator("[data-figure] svg").first()).toBeVisible();
    await page.getByRole("button", { name: "Verify" }).click();
    await expect(runStatus(page)).toContainText(verdict, { timeout: 90_000 });
  }

  await openRun(page, /1 new team/);
  await page.getByRole("button", { name: "Resume" }).click();
  expect(await finishedDigest(page)).toBe(digests["profile-trained"]);
  await expect(page.getByText(/checkpoint/)).toHaveCount(0);

  await page.goto("#/notebook/scouts");
  await expect(page.getByRole("article")).toContainText("My own note on Scouts.");
  await expect(page.locator("article [aria-busy=true]")).toHaveCount(0);
  await expect(page.locator(".cell-error")).toHaveText([]);
  await page.getByRole("link", { name: "Untitled notebook" }).click();
  await expect(page.getByRole("article")).toContainText("There are 7 trials.");
});

test("the links of 0.2.0 open with their figures", async ({ page }) => {
  for (const link of Object.values<string>(JSON.parse(fixture("links.json").toString()))) {
    await page.goto("#/runs");
    await expect(page.locator("[data-figure]")).toHaveCount(0);
    await page.goto(link);
    await expect(page.locator("[data-figure] svg").first()).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});
