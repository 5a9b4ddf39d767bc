// Beacon's training and evaluation on one thread, against an earlier release: a built checkout named by $BASELINE.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as ours from "../src/index.ts";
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
  if (digests.size > 1) throw new Error(`${label}: the two releases give different digests.`);
  printRatio(label, seconds[0], seconds[1]);
}

const { BASELINE, ONLY = "" } = process.env;
if (BASELINE) {
  const theirs = await import(/* @vite-ignore */ pathToFileURL(resolve(BASELINE, "dist/node/index.js")).href);
  for (const [label, plan] of Object.entries(PLANS))
    if (label.includes(ONLY)) await compare(label, plan, theirs);
} else print("Not compared", "set BASELINE to a built checkout of an earlier release");
