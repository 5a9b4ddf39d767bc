// Bundles bench/NAME.bench.ts for each name given (or all of them), and runs each in a process of its own.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { build } from "vite";

const SUFFIX = ".bench.ts";
const known = readdirSync("bench")
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;

const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(1);
}

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const name of names) {
  console.log(`\n${name}`);
  // Two folders down, like dist/node, since the code finds the shipped files from its own place.
  const outDir = `runs/bench-${name}`;
  await build({
    configFile: false,
    logLevel: "error",
    publicDir: false,
    ssr: { noExternal: true },
    build: {
      ssr: `bench/${name}${SUFFIX}`,
      outDir,
      target: "node20",
      rolldownOptions: {
        external: ["@mlc-ai/web-llm", "@playwright/test", "vite"],
        output: { entryFileNames: "main.js", chunkFileNames: "[name]-[hash].js" },
      },
    },
  });
  if (spawnSync(process.execPath, [`${outDir}/main.js`], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
