import type { Replay } from "../search/schedule.ts";
import type { Row, ScoreCurve, TrainingCurve } from "../stats/rows.ts";
import type { BasePlan } from "./task.ts";

export { ROC_RATES, SCORE_QUANTILES } from "../stats/rows.ts";
export type { Row, RowKeys, ScoreCurve, TrainingCurve } from "../stats/rows.ts";

export interface Check {
  name: string;
  /** The rule, as a sentence. */
  rule: string;
  /** Null when this run does not, or not yet, hold what the gate needs. */
  passed: boolean | null;
  detail: string;
  /** What it needs is still to be computed. */
  pending?: true;
}

export interface Findings {
  /** Why this run is not the preregistered study, a sentence each. Empty if it is. */
  departures: string[];
  gates: Check[];
  rows: Row[];
  scoreCurves: ScoreCurve[];
  trainingCurves: TrainingCurve[];
  /** Only in a run with the attack `search`. A link does not carry them. */
  replays?: Replay[];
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

/** The state of a row whose work is unfinished. */
export const PENDING = { pending: true, reason: "Not computed yet." } as const;
