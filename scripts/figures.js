// `npm run figures FOLDER...`: writes a run's figures and replication table beside its summary.json.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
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
for (const folder of folders) {
  const summary = JSON.parse(readFileSync(join(folder, "summary.json"), "utf8"));
  for (const [name, text] of module.reportFiles(summary, backdropOf(summary))) {
    writeFileSync(join(folder, name), text);
    console.log(join(folder, name));
  }
}
