// Memory for each training worker, and the cost of ten times the episodes, on the command line.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { STUDY_MONITORS } from "../src/tasks/study/protocol.ts";
import { type Usage, usageOf } from "./command.ts";
import { print } from "./measure.ts";

function run(fields: object, workers: number): Usage {
  const folder = mkdtempSync(join(tmpdir(), "replay-lab-bench-"));
  try {
    writeFileSync(join(folder, "plan.json"), JSON.stringify({ task: "beacon", ...fields }));
    return usageOf("run", join(folder, "plan.json"), "--out", join(folder, "run"), "--workers", `${workers}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const training = { teams: "train", conditions: [{ attack: "stale" }] };
const [one, two] = [[101], [101, 102]].map((seeds) => run({ ...training, seeds }, seeds.length));
print("A second worker that trains and plays a team", `${Math.round(two.megabytes - one.megabytes)} MB`);

const sizes = [2000, 20_000].map((episodes) => {
  const usage = run({ seeds: [1], monitors: STUDY_MONITORS, episodes, monitorEpisodes: episodes / 2 }, 1);
  const label = `One monitored team of the study, ${episodes.toLocaleString("en")} episodes`;
  print(label, `${usage.seconds.toFixed(0)} CPU s, ${Math.round(usage.megabytes)} MB`);
  return usage;
});
const growth = (name: keyof Usage): string => `${(sizes[1][name] / sizes[0][name]).toFixed(1)}×`;
print("Ten times the episodes takes", `${growth("seconds")} the time, ${growth("megabytes")} the memory`);
