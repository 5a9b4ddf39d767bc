// Beacon's training and evaluation against an earlier release: a built checkout named by $BASELINE.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as ours from "../src/index.ts";
import { usageIn } from "./command.ts";
import { cpuSeconds, print, printRatio } from "./measure.ts";

const TURNS = Number(process.env.TURNS ?? 3);

// As files, so that the gate set is played and not looked up.
const given = { task: "beacon", seeds: [1], teams: ["public/teams/blackout-1.safetensors"] };
const PLANS: Record<string, object> = {
  "Training, 100 updates": {
    task: "beacon",
    seeds: [101],
    trainer: { updates: 100 },
    conditions: [{ attack: "clean" }],
    episodes: 1,
  },
  "Playing the study's conditions": given,
  "Playing stale replay alone": { task: "beacon", conditions: [{ attack: "stale" }], episodes: 1000 },
  "The study's whole evaluation": { ...ours.presets.study, ...given, training: ["blackout"] },
};

async function compare(label: string, plan: object, theirs: typeof ours): Promise<void> {
  const seconds = [Infinity, Infinity];
  const digests = new Set<string | null>();
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [side, { run }] of [ours, theirs].entries()) {
      const work = async (): Promise<unknown> =>
        digests.add((await run(plan as ours.LoosePlan, { workers: 0 })).digest);
      seconds[side] = Math.min(seconds[side], await cpuSeconds(work));
    }
  }
  report(label, seconds, digests);
}

/** As the study is really run: in workers on all cores, with its files written. */
function compareCommands(label: string, baseline: string): void {
  const folder = mkdtempSync(join(tmpdir(), "release-"));
  const [plan, out] = [join(folder, "plan.json"), join(folder, "run")];
  const shipped = { teams: "shipped", seeds: [1, 2, 3, 4], training: ["blackout"] };
  writeFileSync(plan, JSON.stringify({ ...ours.presets.study, ...shipped }));
  const seconds = [Infinity, Infinity];
  const digests = new Set<string>();
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [side, checkout] of [".", baseline].entries()) {
      seconds[side] = Math.min(seconds[side], usageIn(checkout, ["run", plan, "--out", out]).seconds);
      digests.add(JSON.parse(readFileSync(join(out, "summary.json"), "utf8")).digest);
      rmSync(out, { recursive: true });
    }
  }
  rmSync(folder, { recursive: true });
  report(label, seconds, digests);
}

function report(label: string, [ourSeconds, theirSeconds]: number[], digests: Set<unknown>): void {
  if (digests.size > 1) throw new Error(`${label}: the two releases give different digests.`);
  printRatio(label, ourSeconds, theirSeconds);
}

const { BASELINE, ONLY = "" } = process.env;
if (BASELINE) {
  const theirs = await import(/* @vite-ignore */ pathToFileURL(resolve(BASELINE, "dist/node/index.js")).href);
  for (const [label, plan] of Object.entries(PLANS))
    if (label.includes(ONLY)) await compare(label, plan, theirs);
  const label = "Evaluating four teams on the command line";
  if (label.includes(ONLY)) compareCommands(label, BASELINE);
} else print("Not compared", "set BASELINE to a built checkout of an earlier release");
