// Exact kNN on messages as wide as a language model's state, fit included, against NumPy's matrix product.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomStream } from "../src/core/random.ts";
import { encodeSafetensors } from "../src/core/safetensors.ts";
import { wideNeighbourSearch } from "../src/nn/simd/wide-neighbours.ts";
import { range } from "../src/stats/describe.ts";
import { cpuSeconds, findPython, print, printRatio } from "./measure.ts";
import { tensorOf } from "./traffic.ts";

const DIMS = 4096;
const random = randomStream("bench");
const python = findPython("numpy", "safetensors");
const folder = mkdtempSync(join(tmpdir(), "replay-lab-"));

const SPREADS = { "White noise": () => 1, "A falling spectrum": (i: number) => 1 / Math.sqrt(1 + i) };
for (const [name, spread] of Object.entries(SPREADS)) {
  const [fit, queries] = [5000, 3000].map((count) =>
    range(count).map(() => new Float32Array(DIMS).map((_, i) => spread(i) * random.normal())),
  );
  let [ours, scores] = [Infinity, [] as number[]];
  for (let turn = 0; turn < 2; turn++) {
    ours = Math.min(ours, await cpuSeconds(() => (scores = wideNeighbourSearch(fit, 5)(queries))));
  }
  print(`${name}, a message`, `${((1e6 * ours) / queries.length).toFixed(0)} µs`);
  if (!python) continue;
  const file = join(folder, "traffic.safetensors");
  writeFileSync(file, encodeSafetensors({ fit: tensorOf(fit), queries: tensorOf(queries) }));
  const theirs: { seconds: number; scores: number[] } = JSON.parse(python("bench/knn_numpy.py", file));
  printRatio("Against NumPy", ours, theirs.seconds);
  const gaps = theirs.scores.map((score, i) => Math.abs(scores[i] / score - 1));
  print("Largest relative difference in a score", Math.max(...gaps).toExponential(0));
}
rmSync(folder, { recursive: true });
