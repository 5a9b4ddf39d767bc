import type { Page } from "@playwright/test";
import {
  EVALUATION,
  finishedDigest,
  runStatus,
  startCondition,
  storedCount,
  undisturbed,
  startHeld,
} from "./support/bench.ts";
import { expect, test } from "./support/test.ts";

/** Makes a tab the next release of the page: the same code, asking for a later database version. */
function becomeNewer(page: Page) {
  return page.addInitScript(() => {
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (name, version) => open(name, version && version + 1);
  });
}

test("a full quota stops the run, keeps its work, and resumes once there is room", async ({
  page,
  context,
  baseURL,
}) => {
  const origin = new URL(baseURL as string).origin;
  const devtools = await context.newCDPSession(page);
  // Room for some of these teams, but not for all ten.
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 700_000 });
  await startCondition(page, { seeds: "1-10", episodes: 10 });
  await expect(runStatus(page).getByRole("alert")).toContainText("storage is full");
  expect(await storedCount(page, "entries")).toBeGreaterThan(0);

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByRole("button", { name: "Verify" }).click();
  await expect(runStatus(page)).toContainText("Verified: ");
});

test("a crashed worker is replaced, and the page says so", async ({ page, newProfile }) => {
  const calm = await undisturbed(newProfile);
  const release = await startHeld(page);
  for (const worker of page.workers()) {
    await worker.evaluate(() => void setTimeout(() => reportError(new Error("out of memory"))));
  }
  await expect(runStatus(page)).toContainText("out of memory");
  release();
  expect(await finishedDigest(page)).toBe(calm.digest);
});

test("a team that cannot be fetched stops the run until it can", async ({ page, context }) => {
  await context.route("**/teams/blackout-2.safetensors", (request) => request.abort());
  await startCondition(page, { seeds: "1-2", episodes: 20 });
  await expect(runStatus(page).getByRole("alert")).toContainText("Could not fetch teams/blackout-2");
  await context.unrouteAll();
  await page.getByRole("button", { name: "Resume" }).click();
  expect(await finishedDigest(page)).toHaveLength(64);
});

test("with no IndexedDB the page says so and still runs", async ({ page, newProfile }) => {
  const calm = await undisturbed(newProfile);
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await startCondition(page, EVALUATION);
  await expect(page.getByText("runs last only until the tab closes")).toBeVisible();
  expect(await finishedDigest(page)).toBe(calm.digest);
});

test("an older tab gives way to a newer one, which finishes its run", async ({
  page,
  context,
  newProfile,
}) => {
  const calm = await undisturbed(newProfile);
  const newer = await context.newPage();
  await becomeNewer(newer);
  const release = await startHeld(page);
  await newer.goto(page.url());
  await expect(page.getByText("A newer Replay Lab has opened the stored runs").first()).toBeVisible();
  release();
  expect(await finishedDigest(newer)).toBe(calm.digest);
});

test("a newer tab waits for an older one that will not let go", async ({ page, context }) => {
  await startCondition(page, { seeds: 1, episodes: 20 });
  const digest = await finishedDigest(page);
  await page.evaluate(
    () =>
      new Promise(
        (held) =>
          (Object.assign(window, { hold: indexedDB.open("replay-lab") }).hold.onsuccess = () => held(true)),
      ),
  );
  const newer = await context.newPage();
  await becomeNewer(newer);
  await newer.goto(page.url());
  await expect(newer.getByText("Another tab holds an older Replay Lab")).toBeVisible();
  await page.close();
  expect(await finishedDigest(newer)).toBe(digest);
  await expect(newer.getByText("Another tab holds")).toBeHidden();
});
