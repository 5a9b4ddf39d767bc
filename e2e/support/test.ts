import { type BrowserContext, test as base, expect } from "@playwright/test";

export { expect };

/** Collects uncaught errors, and requests that leave this machine, from every tab of a profile. */
function watch(context: BrowserContext, faults: string[]) {
  context.on("weberror", (fault) => faults.push(`Uncaught: ${fault.error().stack}`));
  context.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith("http") && hostname !== "127.0.0.1") faults.push(`Asked for ${request.url()}`);
  });
}

/** A test that also fails on anything left in `faults`. `newProfile` opens a browser with nothing stored. */
export const test = base.extend<{ faults: string[]; newProfile: () => Promise<BrowserContext> }>({
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      watch(context, faults);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  async newProfile({ browser, faults }, use) {
    const opened: BrowserContext[] = [];
    await use(async () => {
      const context = await browser.newContext();
      watch(context, faults);
      opened.push(context);
      return context;
    });
    await Promise.all(opened.map((context) => context.close()));
  },
});
