import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { download } from "./support/download.ts";
import { expect, test } from "./support/test.ts";

test("the shipped study is saved as a report, with its numbers and its figures", async ({ page }) => {
  await page.goto("#/study");
  await page.getByRole("button", { name: "Export" }).click();
  const { name, bytes } = await download(page.getByRole("button", { name: "report.zip" }));
  expect(name).toBe("study-report.zip");
  const files = unzipSync(bytes);
  const { rows, digest } = JSON.parse(readFileSync("results/study/summary.json", "utf8"));
  expect(strFromU8(files["tables/success.tex"])).toContain(`No attack & ${rows[0].mean.toFixed(3)} &`);
  expect(strFromU8(files["report.md"])).toContain(digest);
  expect(strFromU8(files["figures/success-blackout.pdf"], true)).toMatch(/^%PDF[^]*FontFile2/);
  const width = await page.evaluate(async (svg) => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    return image.width;
  }, strFromU8(files["figures/success-blackout.svg"]));
  // 240 points
  expect(width).toBe(320);
});
