// The command line of a checkout: builds what is stale, then becomes it, so that signals reach it.
import { readdirSync, statSync } from "node:fs";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isPageStale() {
  const sources = ["src", "public", "notebooks", "results"]
    .filter(modified)
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => `${folder}/${name}`),
    );
  const built = modified("dist/page/index.html");
  return [...sources, "index.html", "vite.config.ts", "package-lock.json"].some(
    (path) => modified(path) > built,
  );
}

await import("./kernels.js");
await import("./build-node.js");
if (process.argv[2] === "serve" && isPageStale()) {
  console.error("Building the page…");
  const { build } = await import("vite");
  await build({ logLevel: "error" });
}
// npm starts scripts at the package's root, but paths mean where the user stands.
if (process.env.npm_lifecycle_event === "lab") process.chdir(process.env.INIT_CWD);
await import("../dist/node/main.js");
