// Builds whatever is out of date: the kernels, dist/node and, for `serve` or with --page, the page.
import { readdirSync, statSync } from "node:fs";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isPageStale() {
  const sources = ["src", "public", "docs", "notebooks", "results"]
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
if (["serve", "--page"].includes(process.argv[2]) && isPageStale()) {
  console.error("Building the page…");
  const { build } = await import("vite");
  await build({ logLevel: "error" });
}
