// Compiles the AssemblyScript kernels into a module that holds their bytes, so that the page,
// its workers, Node and the tests all load them the same way.
import { readdirSync, statSync } from "node:fs";
import { writeWhole } from "./write-whole.js";

const sources = "src/nn/simd/assembly";
const target = "src/nn/simd/kernels.generated.ts";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (readdirSync(sources).some((name) => modified(`${sources}/${name}`) > modified(target))) {
  const { main } = await import("assemblyscript/asc");
  const flags = "-O3 --noAssert --runtime stub --enable simd --importMemory --debug --outFile kernels.wasm";
  const { error } = await main([`${sources}/index.ts`, ...flags.split(" ")], {
    stderr: process.stderr,
    writeFile: (_, bytes) =>
      writeWhole(target, `export default "${Buffer.from(bytes).toString("base64")}";\n`),
  });
  if (error) process.exit(1);
}
