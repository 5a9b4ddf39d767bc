import { expectAccessible } from "./support/axe.ts";
import { exported, finishedDigest, runStatus, startCondition, storedCount } from "./support/bench.ts";
import { expect, test } from "./support/test.ts";

test("a run is listed, opened, named, verified and deleted", async ({ page }) => {
  await startCondition(page, { seeds: "1-2", episodes: 50 });
  const digest = await finishedDigest(page);
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await expect(page.getByText(/[kM]B used by/)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Stale replay · 2 shipped teams" }).click();
  expect(await finishedDigest(page)).toBe(digest);

  const name = "<i>=1+1</i> & co";
  await page.getByText("Rename").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await page.getByRole("button", { name: "Verify" }).click();
  await expect(runStatus(page)).toContainText("Verified: ");
  await expectAccessible(page);

  await page.goBack();
  await page.getByRole("button", { name: `Delete ${name}` }).click();
  await page.getByRole("button", { name: "Delete the run" }).click();
  await expect(page.getByText("No runs yet")).toBeVisible();
  expect(await storedCount(page, "data")).toBe(0);
  await page.goForward();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("No such run");
});

test("a run's zip opens in another browser, and a cut one is refused", async ({ page, newProfile }) => {
  await startCondition(page, { seeds: "1-2", episodes: 50, defense: "mac" });
  const digest = await finishedDigest(page);
  expect(JSON.parse((await exported(page, "summary.json")).toString()).digest).toBe(digest);
  expect((await exported(page, "summary.csv")).toString()).toMatch(/^1,success,blackout,.*stale,mac,/m);
  const zip = { name: "sent.zip", mimeType: "application/zip", buffer: await exported(page, "run.zip") };

  const other = await (await newProfile()).newPage();
  await other.goto("#/runs");
  await other.getByLabel("Import a run zip").setInputFiles({ ...zip, buffer: zip.buffer.subarray(0, 9000) });
  await expect(other.getByRole("alert")).toContainText(/zip/);
  expect(await storedCount(other, "runs")).toBe(0);
  await other.getByLabel("Import a run zip").setInputFiles(zip);
  await expect(other.getByRole("heading", { level: 1 })).toHaveText("sent");
  expect(await finishedDigest(other)).toBe(digest);
});

for (const [view, action] of [
  ["study", "Run the whole study"],
  ["defenses", "Run these experiments"],
]) {
  test(`the ${view} page shows the shipped results, and starts a run of them`, async ({ page }) => {
    await page.goto(`#/${view}`);
    await expect(page.getByText("Shipped results", { exact: true })).toBeVisible();
    await expect(page.getByRole("table").first()).toBeVisible();
    await page.getByRole("button", { name: action }).dblclick({ delay: 100 });
    await expect(runStatus(page)).toContainText(/Training|Playing|Checking|Testing/);
    expect(await storedCount(page, "runs")).toBe(1);
    await page.getByRole("button", { name: "Cancel", exact: true }).click();
    await page.getByRole("button", { name: "Cancel the run" }).click();
    await expect(page.getByRole("button", { name: action })).toBeVisible();
  });
}
