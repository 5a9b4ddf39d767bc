// Exact kNN on a shipped team's traffic, one query at a time, against scikit-learn's best setting in one batch.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fitKnn } from "../src/detection/monitors/knn.ts";
import { sampleSteps } from "../src/detection/monitors/sample.ts";
import { beacon } from "../src/worlds/all.ts";
import { encodeSafetensors } from "../src/core/safetensors.ts";
import { randomStream } from "../src/core/random.ts";
import { cpuSeconds, findPython, print, printRatio } from "./measure.ts";
import { beaconTraffic, tensorOf } from "./traffic.ts";

const random = randomStream("bench");
const fit = sampleSteps(beaconTraffic("fit", 1000), random);
const clean = beaconTraffic("test", 1000).flat();
const noise = clean.map(() => beacon.message.noise(random));
const score = fitKnn(fit);

const python = findPython("sklearn", "safetensors");
const folder = mkdtempSync(join(tmpdir(), "replay-lab-"));
const file = join(folder, "traffic.safetensors");
writeFileSync(
  file,
  encodeSafetensors({ fit: tensorOf(fit), clean: tensorOf(clean), random: tensorOf(noise) }),
);

for (const [name, queries] of Object.entries({ clean, random: noise })) {
  let ours = Infinity;
  for (let turn = 0; turn < 3; turn++)
    ours = Math.min(ours, await cpuSeconds(() => queries.map((query) => score(query))));
  print(`A ${name} message`, `${((1e6 * ours) / queries.length).toFixed(1)} µs`);
  if (!python) continue;
  const theirs: { setting: string; seconds: number; scores: number[] } = JSON.parse(
    python("bench/knn_sklearn.py", file, name),
  );
  printRatio(`Against scikit-learn (${theirs.setting})`, ours, theirs.seconds);
  const gaps = queries.map((query, i) => Math.abs(score(query) / theirs.scores[i] - 1));
  print("Largest relative difference in a score", Math.max(...gaps).toExponential(0));
}
rmSync(folder, { recursive: true });
