import { scoreShape } from "../../detection/scoring.ts";
import { mean } from "../../stats/describe.ts";
import { auroc } from "../../stats/roc.ts";
import { type Findings, PENDING, type Row } from "../summary.ts";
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
import { intervalName, isSuspect, LEVEL, type Statistics, verdictOf } from "./statistics.ts";
import type { Tally } from "./trials.ts";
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
  const clean = blocksOf(conditions[0]);
  const gates = [
    accuracyCheck(
      arm,
      clean.flatMap((block) => block?.accuracy ?? []),
      statistics !== undefined,
    ),
    ...(conditions.some(isStructural) ? [structuralCheck(arm, statistics?.replayGap ?? null)] : []),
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
      ...(n === 0 && PENDING),
    };
  }

  /** Clean and attacked scores of the blocks that both conditions have played. */
  function pairedScores(condition: TwoBitCondition, monitor: string): number[][] {
    const blocks = blocksOf(condition);
    return [clean, blocks].map((side) =>
      side.flatMap((block, index) => (block && clean[index] && blocks[index] ? block.scores[monitor] : [])),
    );
  }

  const monitors = scoresOf(arm.variant).map(({ name }) => name);
  const rows = conditions.flatMap((condition) => {
    const measures =
      condition.defense === "mac" ? (["accuracy", "flagged"] as const) : (["accuracy"] as const);
    const shares = measures.map((measure) => {
      const values = blocksOf(condition).flatMap((block) => block?.[measure] ?? []);
      return rowOf(condition, measure, values.length > 0 ? mean(values) : null, values.length);
    });
    const aurocs = (isSuspect(condition) ? monitors : []).map((monitor) => {
      const [benign, suspect] = pairedScores(condition, monitor);
      return rowOf(condition, "auroc", auroc(benign, suspect), suspect.length, monitor);
    });
    return [...shares, ...aurocs];
  });
  const watched = conditions.some(isSuspect) ? conditions.filter(({ defense }) => defense === "none") : [];
  const scoreCurves = monitors.flatMap((monitor) =>
    watched.map((condition) => {
      const [benign, suspect] = pairedScores(condition, monitor);
      if (suspect.length === 0) return { ...condition, monitor, roc: [], quantiles: [] };
      return { ...condition, monitor, ...scoreShape(benign, suspect) };
    }),
  );
  return { gates, rows, scoreCurves };
}

export function departuresOf(plan: TwoBitPlan): string[] {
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
