// `npm run bridges`: fits public/bridges on the real models, and tries each on two held-out groups.
import { cpSync } from "node:fs";
import { basename } from "node:path";
import { runnerImport } from "vite";

await import("./kernels.js");
await import("./build-node.js");
const { run } = await import("../dist/node/index.js");
const { BRIDGED_MODELS, shippedBridge } = (await runnerImport("./src/tasks/two-bit/plan.ts")).module;

for (const receiver of BRIDGED_MODELS) {
  for (const sender of BRIDGED_MODELS) {
    const path = shippedBridge(sender, receiver);
    const out = `runs/bridges/${basename(path, ".safetensors")}`;
    const plan = {
      task: "two-bit",
      sender,
      receiver,
      bridge: "fit",
      groups: 2,
      conditions: [{ attack: "clean" }],
    };
    const [gate] = (await run(plan, { out })).gates;
    console.log(`${path}: ${gate.detail}`);
    if (gate.passed) cpSync(`${out}/units/bridge.safetensors`, `public/${path}`);
    else process.exitCode = 1;
  }
}
