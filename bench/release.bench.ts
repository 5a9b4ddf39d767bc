// Training, evaluation and audits against an earlier release: a built checkout named by $BASELINE.
// Both command lines run at once on one core, so that the machine's drift slows them alike. Needs Linux's taskset.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { presets } from "../src/index.ts";
import { usageOnOneCore } from "./command.ts";
import { print, printRatio } from "./measure.ts";
import { beaconLog } from "./traffic.ts";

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

/** Episodes in each log. */
const AUDITS: Record<string, { benign: number; suspect?: number }> = {
  "An audit of 18,000 messages, with made replays": { benign: 600 },
  "An audit of 240,000 messages, with made replays": { benign: 8000 },
  "An audit of a million suspect messages": { benign: 600, suspect: 34_000 },
};

const folder = mkdtempSync(join(tmpdir(), "release-"));

function saved(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Returns the two digests, where the command gives one. */
async function compare(label: string, args: string[], baseline: string): Promise<unknown[]> {
  const [ours, theirs] = await Promise.all(
    [".", baseline].map(async (checkout) => {
      const out = mkdtempSync(join(folder, "out-"));
      const usage = await usageOnOneCore(checkout, [...args, "--out", out]);
      return { ...usage, digest: JSON.parse(readFileSync(join(out, "summary.json"), "utf8")).digest };
    }),
  );
  printRatio(label, ours.seconds, theirs.seconds);
  print("  Peak memory", `${Math.round(ours.megabytes)} MB against ${Math.round(theirs.megabytes)} MB`);
  return [ours.digest, theirs.digest];
}

async function compareAll(baseline: string): Promise<void> {
  for (const [label, plan] of Object.entries(PLANS)) {
    const [ours, theirs] = await compare(label, ["run", saved("plan.json", JSON.stringify(plan))], baseline);
    if (ours !== theirs) throw new Error(`${label}: the two releases give different digests.`);
  }
  for (const [label, { benign, suspect }] of Object.entries(AUDITS)) {
    const args = ["audit", "--benign", saved("benign.safetensors", beaconLog("fit", benign))];
    if (suspect) args.push("--suspect", saved("suspect.safetensors", beaconLog("test", suspect)));
    await compare(label, args, baseline);
  }
}

const { BASELINE } = process.env;
try {
  if (BASELINE) await compareAll(BASELINE);
  else print("Not compared", "set BASELINE to a built checkout of an earlier release");
} finally {
  rmSync(folder, { recursive: true });
}
