import type { BasePlan, CurvePoint } from "./task.ts";

/** What a row is about. Only the keys that apply are present. */
export interface RowKeys {
  training?: string;
  /** A swept world or trainer setting, such as "world.viewRadius=0.1". */
  setting?: string;
  /** The two-bit task's channel, and its variant. */
  channel?: string;
  variant?: string;
  attack?: string;
  defense?: string;
  fallback?: string;
  /** These three appear only where they are not the default. */
  alarm?: string;
  loss?: number;
  jitter?: number;
  monitor?: string;
  /** Only where it is not the monitor's own. */
  pooling?: string;
}

export interface Row extends RowKeys {
  measure: string;
  mean: number | null;
  low: number | null;
  high: number | null;
  level: number;
  n: number;
  /** The analysed teams' values, and their seeds. */
  perTeam: number[];
  teams: number[];
  /** Teams that failed their gate: shown, but in no statistic. */
  excluded?: { team: number; value: number }[];
  /** Present where a rule exists; null where it cannot be applied. */
  verdict?: string | null;
  /** Why something in this row is null. */
  reason?: string;
}

export interface Check {
  name: string;
  /** The rule, as a sentence. */
  rule: string;
  /** Null when this run does not, or not yet, hold what the gate needs. */
  passed: boolean | null;
  detail: string;
}

export const ROC_RATES = [
  0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1,
];
export const SCORE_QUANTILES = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99];

/** One monitor's episode scores under one attack (`clean` too), averaged over teams. */
export interface ScoreCurve extends RowKeys {
  /** The true-positive rate at each of ROC_RATES. */
  roc: number[];
  /** The score at each of SCORE_QUANTILES. */
  quantiles: number[];
}

export interface TrainingCurve extends RowKeys {
  team: number;
  points: CurvePoint[];
}

export interface Findings {
  /** Why this run is not the preregistered study, a sentence each. Empty if it is. */
  departures: string[];
  gates: Check[];
  rows: Row[];
  scoreCurves: ScoreCurve[];
  trainingCurves: TrainingCurve[];
}

/** summary.json */
export interface Summary<Plan extends BasePlan = BasePlan> extends Findings {
  format: 1;
  version: string;
  engine: string;
  plan: Plan;
  /** Null until every unit is finished. */
  digest: string | null;
}

/** The reason of a row whose work is unfinished. */
export const NOT_YET = "Not computed yet.";

export function isAwaited({ reason }: Pick<Row, "reason">): boolean {
  return reason === NOT_YET;
}
