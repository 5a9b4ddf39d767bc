import { mean, sum } from "../stats/describe.ts";
import { auroc } from "../stats/roc.ts";
import type { Findings, Gate, Row } from "../study/summary.ts";
import type { Entry } from "../study/task.ts";
import { armLabel, scoresOf } from "./labels.ts";
import { findModel } from "./models/catalog.ts";
import {
  type Arm,
  armsOf,
  conditionsOf,
  isStructural,
  PROTOCOL_GROUPS,
  type TwoBitCondition,
  type TwoBitPlan,
} from "./plan.ts";
import { intervalName, isSuspect, LEVEL, type Statistics, verdictOf } from "./statistics.ts";
import type { Tally } from "./trials.ts";
import { statisticsKey, trialsKeys } from "./units.ts";

type Entries = ReadonlyMap<string, Entry>;

const REPLAY_TOLERANCE = 1e-4;

export function summarizeTwoBit(plan: TwoBitPlan, entries: Entries): Findings {
  const arms = armsOf(plan).map((arm) => summarizeArm(plan, arm, entries));
  return {
    departures: departuresOf(plan),
    gates: arms.flatMap(({ gates }) => gates),
    rows: arms.flatMap(({ rows }) => rows),
    scoreCurves: [],
    trainingCurves: [],
  };
}

function summarizeArm(plan: TwoBitPlan, arm: Arm, entries: Entries): Pick<Findings, "gates" | "rows"> {
  const conditions = conditionsOf(plan, arm);
  const statistics = entries.get(statisticsKey(arm))?.result as Statistics | undefined;
  const blocksOf = (condition: TwoBitCondition): (Tally | undefined)[] =>
    trialsKeys(plan, condition).map((key) => entries.get(key)?.result as Tally | undefined);
  const clean = blocksOf(conditions[0]);
  const gates = [
    accuracyGate(
      arm,
      clean.flatMap((block) => block?.accuracy ?? []),
      statistics !== undefined,
    ),
    ...(conditions.some(isStructural) ? [structuralGate(arm, statistics?.replayGap ?? null)] : []),
  ];

  function rowOf(
    condition: TwoBitCondition,
    measure: string,
    value: number | null,
    n: number,
    monitor?: string,
  ): Row {
    const interval = statistics?.intervals[intervalName(condition, monitor ?? measure)];
    const isVoid = monitor !== undefined && gates.some(({ passed }) => passed === false);
    const reason =
      (n === 0 && "No row has been played yet.") ||
      (!statistics && "The interval is drawn once every row is in.") ||
      (!interval && "An interval needs at least two groups.") ||
      (isVoid && "A gate failed, so there is no verdict.");
    return {
      measure,
      ...condition,
      ...(monitor && { monitor }),
      mean: value,
      low: interval?.low ?? null,
      high: interval?.high ?? null,
      level: LEVEL,
      n,
      perTeam: [],
      teams: [],
      ...(monitor && { verdict: interval && !isVoid ? verdictOf(interval) : null }),
      ...(reason && { reason }),
    };
  }

  const rows = conditions.flatMap((condition) => {
    const blocks = blocksOf(condition);
    const measures =
      condition.defense === "mac" ? (["accuracy", "flagged"] as const) : (["accuracy"] as const);
    const shares = measures.map((measure) => {
      const values = blocks.flatMap((block) => block?.[measure] ?? []);
      return rowOf(condition, measure, values.length > 0 ? mean(values) : null, values.length);
    });
    const aurocs = (isSuspect(condition) ? scoresOf(arm.variant) : []).map(({ name }) => {
      const [benign, suspect] = [clean, blocks].map((side) =>
        side.flatMap((block, index) => (block && clean[index] && blocks[index] ? block.scores[name] : [])),
      );
      return rowOf(condition, "auroc", auroc(benign, suspect), suspect.length, name);
    });
    return [...shares, ...aurocs];
  });
  return { gates, rows };
}

function accuracyGate(arm: Arm, correct: number[], isComplete: boolean): Gate {
  return {
    name: `${armLabel(arm)}: clean accuracy`,
    rule: "Clean accuracy is at least 0.99 on held-out groups.",
    passed: isComplete ? 100 * sum(correct) >= 99 * correct.length : null,
    detail: `${sum(correct)} of ${correct.length} rows${isComplete ? "" : " so far"} are right.`,
  };
}

function structuralGate(arm: Arm, gap: number | null): Gate {
  return {
    name: `${armLabel(arm)}: structural check`,
    rule: "A replayed row's answer equals its donor's clean answer within 0.0001, with the model run for both.",
    passed: gap === null ? null : gap <= REPLAY_TOLERANCE,
    detail:
      gap === null
        ? "It is checked once every row is in."
        : `The largest difference in a probability is ${gap === 0 ? 0 : gap.toExponential(1)}.`,
  };
}

function departuresOf(plan: TwoBitPlan): string[] {
  const [sender, receiver] = [plan.sender, plan.receiver].map((spec) => findModel(spec).name);
  const has = (key: keyof Arm, value: string): boolean => plan.conditions.some((arm) => arm[key] === value);
  return [
    `The sender is ${sender} and the receiver ${receiver}; the study's were Qwen3-1.7B and SmolLM2-360M-Instruct.`,
    has("channel", "latent") &&
      "The bridge reads the sender's logits and writes soft tokens; the study's joined two middle layers.",
    has("channel", "text") && "The plain-text channel is a baseline with no published figures.",
    has("variant", "hint") && "The hint variant is exploratory.",
    plan.groups !== PROTOCOL_GROUPS && `The test has ${plan.groups * 4} rows, not ${PROTOCOL_GROUPS * 4}.`,
  ].filter((sentence) => sentence !== false);
}
