import type { BrowserContext, Page } from "@playwright/test";
import { download } from "./download.ts";
import { expect } from "./test.ts";

export const runButton = (page: Page) => page.getByRole("button", { name: "Run condition" });
export const runStatus = (page: Page) => page.getByRole("group", { name: "Run", exact: true });

type Controls = Record<string, string | number>;

export function benchAddress(controls: Controls) {
  const query = Object.entries(controls).map(([name, value]) => [name, String(value)]);
  return `#/?${new URLSearchParams(query).toString()}`;
}

/** Opens the bench with these controls set, and presses its button. */
export async function startCondition(page: Page, controls: Controls) {
  await page.goto(benchAddress(controls));
  await runButton(page).click();
}

/** Waits for the run on the page to finish. */
export async function finishedDigest(page: Page) {
  const digest = runStatus(page).locator("code");
  return digest.getAttribute("title");
}

export async function exported(page: Page, file: string) {
  await page.getByRole("button", { name: "Export" }).click();
  return (await download(page.getByRole("button", { name: file }))).bytes;
}

/** How many records a table of the page's database holds. */
export function storedCount(page: Page, table: "runs" | "entries" | "data" | "checkpoints") {
  return page.evaluate(async (name) => {
    const settled = <Result>(request: IDBRequest<Result>) =>
      new Promise<Result>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open("replay-lab"));
    const count = await settled(database.transaction(name).objectStore(name).count());
    database.close();
    return count;
  }, table);
}

export async function untilStored(page: Page, table: "entries" | "checkpoints", least: number) {
  await expect
    .poll(() => storedCount(page, table), { intervals: [50], timeout: 0 })
    .toBeGreaterThanOrEqual(least);
}

export const EVALUATION = { defense: "mac", seeds: "1-3", episodes: 300 };

/** Starts EVALUATION with its last team held back, so that on any machine it is part done until released. */
export async function startHeld(page: Page) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.context().route("**/teams/blackout-3.safetensors", async (route) => {
    await released;
    await route.continue();
  });
  await startCondition(page, EVALUATION);
  await untilStored(page, "entries", 4);
  return release;
}

let reference: { digest: string | null; trials: Buffer } | undefined;

/** What EVALUATION gives when nothing goes wrong. Computed once. */
export async function undisturbed(newProfile: () => Promise<BrowserContext>) {
  if (reference) return reference;
  const page = await (await newProfile()).newPage();
  await startCondition(page, EVALUATION);
  reference = { digest: await finishedDigest(page), trials: await exported(page, "trials.jsonl") };
  await page.close();
  return reference;
}
