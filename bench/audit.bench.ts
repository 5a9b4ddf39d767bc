// A whole audit, from bytes to summary, as the suspect log grows tenfold.
import { auditFiles } from "../src/tasks/audit/audit.ts";
import type { LogFile } from "../src/logs/read.ts";
import { cpuSeconds, print } from "./measure.ts";
import { beaconLog } from "./traffic.ts";

function logOf(set: "fit" | "test", count: number): LogFile {
  return { name: `${set}.safetensors`, blob: new Blob([beaconLog(set, count) as BlobPart]) };
}

const benign = logOf("fit", 600);
const seconds: number[] = [];
for (const episodes of [3400, 34_000]) {
  const suspect = logOf("test", episodes);
  const run = (): Promise<number> =>
    cpuSeconds(() => auditFiles({ benign, suspect }, { pooling: null, seed: 1 }));
  seconds.push(Math.min(await run(), await run()));
  print(`${(30 * episodes).toLocaleString("en")} suspect messages`, `${seconds.at(-1)?.toPrecision(3)} s`);
}
print("Ten times the messages takes", `${(seconds[1] / seconds[0]).toFixed(1)}× as long`);
