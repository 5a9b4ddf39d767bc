import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/browsers.js";

const port = Number(process.env.E2E_PORT ?? 4317);
// A sub-path, as on GitHub Pages, so that an absolute URL in the build fails the tests.
const base = "/some/path/";
const baseURL = `http://127.0.0.1:${port}${base}`;

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  forbidOnly: Boolean(process.env.CI),
  // The page itself uses every core.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium() },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${base}`,
    url: baseURL,
  },
});
