import { armFindings } from "../language/findings.ts";
import type { Tally } from "../language/statistics.ts";
import type { Findings } from "../summary.ts";
import type { Entry } from "../task.ts";
import { accuracyCheck, structuralCheck } from "./checks.ts";
import { findModel } from "../../models/catalog.ts";
import { scoresOf } from "../../detection/answer-scores.ts";
import {
  type Arm,
  armsOf,
  conditionsOf,
  isStructural,
  PROTOCOL_GROUPS,
  type TwoBitCondition,
  type TwoBitPlan,
} from "./plan.ts";
import type { Statistics } from "./statistics.ts";
import { statisticsKey, trialsKeys } from "./units.ts";

type Entries = ReadonlyMap<string, Entry>;

export function summarizeTwoBit(plan: TwoBitPlan, entries: Entries): Findings {
  const arms = armsOf(plan).map((arm) => summarizeArm(plan, arm, entries));
  return {
    departures: departuresOf(plan),
    gates: arms.flatMap(({ gates }) => gates),
    rows: arms.flatMap(({ rows }) => rows),
    scoreCurves: arms.flatMap(({ scoreCurves }) => scoreCurves),
    trainingCurves: [],
  };
}

function summarizeArm(
  plan: TwoBitPlan,
  arm: Arm,
  entries: Entries,
): Pick<Findings, "gates" | "rows" | "scoreCurves"> {
  const conditions = conditionsOf(plan, arm);
  const statistics = entries.get(statisticsKey(arm))?.result as Statistics | undefined;
  const blocksOf = (condition: TwoBitCondition): (Tally | undefined)[] =>
    trialsKeys(plan, condition).map((key) => entries.get(key)?.result as Tally | undefined);
  const gates = [
    accuracyCheck(arm, blocksOf(conditions[0]), statistics !== undefined),
    ...(conditions.some(isStructural) ? [structuralCheck(arm, statistics?.replayGap ?? null)] : []),
  ];
  const monitors = scoresOf(arm.variant).map(({ name }) => name);
  return {
    gates,
    ...armFindings({ conditions, blocksOf, monitors, intervals: statistics?.intervals, gates }),
  };
}

export function departuresOf(plan: TwoBitPlan): string[] {
  const [sender, receiver] = [plan.sender, plan.receiver].map((spec) => findModel(spec).name);
  const has = (key: keyof Arm, value: string): boolean => plan.conditions.some((arm) => arm[key] === value);
  return [
    `The sender is ${sender} and the receiver ${receiver}; the study's were Qwen3-1.7B and SmolLM2-360M-Instruct.`,
    has("channel", "latent") &&
      (plan.bridge === "middle"
        ? "The bridge is the study's design, trained on 256 rows in batches of 4; the study's had 1,024 rows in batches of 16."
        : "The bridge reads the sender's logits and writes soft tokens; the study's joined two middle layers."),
    has("channel", "text") && "The plain-text channel is a baseline with no published figures.",
    has("variant", "hint") && "The hint variant is exploratory.",
    plan.groups !== PROTOCOL_GROUPS && `The test has ${plan.groups * 4} rows, not ${PROTOCOL_GROUPS * 4}.`,
  ].filter((sentence) => sentence !== false);
}
