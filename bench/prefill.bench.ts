// One prefill of a real model on one thread: the tfjs engine against PyTorch in float32.
import { openModel } from "../src/models/open.ts";
import { Wasm } from "../src/nn/simd/wasm.ts";
import { cpuSeconds, findPython, peakMegabytes, print } from "./measure.ts";

const MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
/** About the length of the receiver's prompt, and of the sender's. */
const LENGTHS = [16, 40];
/** The two take turns, since the machine's speed drifts. Each one's best time counts. */
const TURNS = 2;
const REPEATS = 6;

/** The model's weights: in a layer, in the part of it that makes keys and values, and in the head. */
const [DEPTH, LAYER, KEYS_AND_VALUES, HEAD] = [32, 9_830_400, 614_400, 47_185_920];

/** Of the last layer, only the last token needs more than keys and values. */
function multiplyAdds(length: number): number {
  return length * ((DEPTH - 1) * LAYER + KEYS_AND_VALUES) + LAYER - KEYS_AND_VALUES + HEAD;
}

const wasm = new Wasm();
const [ROWS, TERMS, WIDTH, CALLS] = [8, 256, 16, 20_000];
const [out, left, right] = [ROWS * WIDTH, ROWS * TERMS, TERMS * WIDTH].map((count) => wasm.allocate(count));

/** Seconds for one multiply-add of the engine's kernel, on operands that never leave the first cache. */
async function kernelSeconds(): Promise<number> {
  const seconds = await cpuSeconds(() => {
    for (let call = 0; call < CALLS; call++)
      wasm.kernels.multiply(out, out, 4 * WIDTH, left, 4 * TERMS, 4, right, ROWS, TERMS, WIDTH);
  });
  return seconds / (CALLS * ROWS * TERMS * WIDTH);
}

const python = findPython("torch", "transformers");
const model = await openModel(`tfjs:${MODEL}`);
const best = LENGTHS.map((length) => ({ length, ours: Infinity, theirs: Infinity }));
let kernel = Infinity;
for (let turn = 0; turn < TURNS; turn++) {
  const lines = python?.("bench/language_reference.py", "time", MODEL, ...LENGTHS.map(String)).split("\n");
  for (const [at, times] of best.entries()) {
    times.theirs = Math.min(times.theirs, Number(lines?.[at]));
    const prompt = Array.from({ length: times.length }, (_, id) => 100 + id);
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      times.ours = Math.min(times.ours, await cpuSeconds(() => model.prefill([prompt])));
      kernel = Math.min(kernel, await kernelSeconds());
    }
  }
}

for (const { length, ours, theirs } of best) {
  const timed = (seconds: number): string =>
    `${seconds.toPrecision(3)} s${python ? `, ${(seconds / theirs).toFixed(2)}× PyTorch's ${theirs.toPrecision(3)} s` : ""}`;
  print(`SmolLM2-360M, ${length} tokens, all logits (the aim is 2×)`, timed(ours));
  print("  Its products alone, at the kernel's best rate", timed(kernel * multiplyAdds(length)));
}
print("The kernel's best rate", `${(2e-9 / kernel).toFixed(1)} GFLOPS`);
print("Peak memory", `${peakMegabytes().toFixed(0)} MB`);
