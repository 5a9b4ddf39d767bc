// Beacon's training and evaluation against an earlier release: a built checkout named by $BASELINE.
// Both command lines run at once on one core, so that the machine's drift slows them alike. Needs Linux's taskset.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { presets } from "../src/index.ts";
import { usageOnOneCore } from "./command.ts";
import { print, printRatio } from "./measure.ts";

const PLANS: Record<string, object> = {
  "Training one team": { task: "beacon", seeds: [101], conditions: [{ attack: "clean" }], episodes: 1 },
  "Playing the study's conditions, four teams": { task: "beacon", seeds: [1, 2, 3, 4] },
  "Playing stale replay, 20 teams": { task: "beacon", conditions: [{ attack: "stale" }] },
  "The study's whole evaluation, four teams": {
    ...presets.study,
    teams: "shipped",
    seeds: [1, 2, 3, 4],
    training: ["blackout"],
  },
};

async function compare(label: string, plan: object, baseline: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "release-"));
  const planFile = join(folder, "plan.json");
  writeFileSync(planFile, JSON.stringify(plan));
  const [ours, theirs] = await Promise.all(
    [".", baseline].map(async (checkout, side) => {
      const out = join(folder, `run-${side}`);
      const { seconds } = await usageOnOneCore(checkout, ["run", planFile, "--out", out]);
      return { seconds, digest: JSON.parse(readFileSync(join(out, "summary.json"), "utf8")).digest };
    }),
  );
  rmSync(folder, { recursive: true });
  if (ours.digest !== theirs.digest) throw new Error(`${label}: the two releases give different digests.`);
  printRatio(label, ours.seconds, theirs.seconds);
}

const { BASELINE } = process.env;
if (BASELINE) for (const [label, plan] of Object.entries(PLANS)) await compare(label, plan, BASELINE);
else print("Not compared", "set BASELINE to a built checkout of an earlier release");
