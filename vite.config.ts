import { defineConfig } from "vite";

export default defineConfig({
  // Relative, so that the built site works under any sub-path.
  base: "./",
  // Routes live in the fragment, so a missing file is a 404 here as on a static host.
  appType: "mpa",
  build: { outDir: "dist/page", manifest: true },
  worker: { format: "es" },
});
