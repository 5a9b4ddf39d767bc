// One prefill of a real model on one thread: the tfjs engine against PyTorch in float32.
import { openModel } from "../src/models/open.ts";
import { cpuSeconds, findPython, peakMegabytes, print } from "./measure.ts";

const MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
/** About the length of the receiver's prompt, and of the sender's. */
const LENGTHS = [16, 40];
const REPEATS = 6;

const python = findPython("torch", "transformers");
const theirs = python?.("bench/language_reference.py", "time", MODEL, ...LENGTHS.map(String)).split("\n");
const model = await openModel(`tfjs:${MODEL}`);
for (const [at, length] of LENGTHS.entries()) {
  const prompt = Array.from({ length }, (_, id) => 100 + id);
  let ours = Infinity;
  for (let repeat = 0; repeat < REPEATS; repeat++)
    ours = Math.min(ours, await cpuSeconds(() => model.prefill([prompt])));
  const baseline = Number(theirs?.[at]);
  const against = theirs
    ? `, ${(ours / baseline).toFixed(2)}× PyTorch's ${baseline.toPrecision(3)} s (the limit is 5×)`
    : "";
  print(`SmolLM2-360M, ${length} tokens, all logits`, `${ours.toPrecision(3)} s${against}`);
}
print("Peak memory", `${peakMegabytes().toFixed(0)} MB`);
