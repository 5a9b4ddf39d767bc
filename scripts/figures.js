// `npm run figures FOLDER...`: writes a run's figures and replication table beside its summary.json.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { runnerImport } from "vite";

const folders = process.argv.slice(2).map((folder) => resolve(process.env.INIT_CWD ?? ".", folder));
const empty = folders.find((folder) => !existsSync(join(folder, "summary.json")));
if (folders.length === 0 || empty) {
  console.error(
    empty ? `${empty} holds no summary.json.` : "Name a run's folder: npm run figures results/study",
  );
  process.exit(1);
}

await import("./kernels.js");
const { module } = await runnerImport("./src/figures/results-files.ts");
const { backdropOf } = (await runnerImport("./src/tasks/backdrop.ts")).module;
const { partsOf } = (await runnerImport("./src/tasks/parts.ts")).module;
for (const folder of folders) {
  const summary = JSON.parse(readFileSync(join(folder, "summary.json"), "utf8"));
  for (const part of partsOf(summary)) {
    for (const [name, text] of module.reportFiles(part.summary, backdropOf(part.summary))) {
      const path = join(folder, part.name, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      console.log(path);
    }
  }
}
