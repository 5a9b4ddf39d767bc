import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

/** Fails on any violation that axe finds in the page as it stands, in light and in dark. */
export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, `axe, ${colorScheme}`).toEqual([]);
  }
}
