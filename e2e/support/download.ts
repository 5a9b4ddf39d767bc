import { readFile } from "node:fs/promises";
import type { Locator } from "@playwright/test";

/** Presses a control and returns the file that it saves. */
export async function download(control: Locator) {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}
