import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { splitPlot } from "./scripts/split-plot.js";
import { trimLibraries } from "./scripts/trim-libraries.js";

export default defineConfig({
  // Relative, so that the built site works under any sub-path.
  base: "./",
  // Routes live in the fragment, so a missing file is a 404 here as on a static host.
  appType: "mpa",
  build: { outDir: "dist/page", manifest: true, license: { fileName: "LICENSES.md" } },
  resolve: {
    // Its entry wraps one CommonJS bundle, from which nothing unused can be dropped.
    alias: { "ml-matrix": fileURLToPath(new URL("node_modules/ml-matrix/src/index.js", import.meta.url)) },
  },
  worker: { format: "es" },
  optimizeDeps: { rolldownOptions: { plugins: [trimLibraries] } },
  plugins: [
    trimLibraries,
    splitPlot,
    VitePWA({
      manifest: false,
      workbox: {
        globPatterns: ["**/*"],
        // Megabytes that most readers never need. Whoever downloads a model keeps them from then on.
        globIgnores: ["assets/web-llm*"],
        runtimeCaching: [
          {
            urlPattern: /\/assets\/web-llm/,
            handler: "CacheFirst",
            options: { cacheName: "replay-lab-web-llm" },
          },
        ],
        maximumFileSizeToCacheInBytes: 5_000_000,
        clientsClaim: true,
        // Routes live in the fragment, and other sites may lie below this one's path.
        navigateFallback: null,
      },
    }),
  ],
});
