import type { HasDefinitions } from "../../channel/catalog.ts";
import type { Pooling } from "../../detection/pooling.ts";
import type { Row, ScoreCurve } from "../summary.ts";

export interface AuditSettings {
  /** Null leaves each monitor its own. */
  pooling: Pooling | null;
  /** Draws the split, the made replays and the bootstrap. */
  seed: number;
}

export interface LogFacts {
  name: string;
  episodes: number;
  messages: number;
  dims: number;
  columns: string[] | null;
}

export interface Warning {
  kind: "overlap" | "duplicates" | "length" | "columns" | "padding" | "few-episodes";
  message: string;
}

/** One of the highest-scoring episodes of an attack, by one monitor. */
export interface Suspect {
  attack: string;
  monitor: string;
  /** Its id in the file. A made replay has the id of the benign episode that it was made from. */
  episode: string;
  /** Its place among that attack's episodes. */
  index: number;
  score: number;
  flagged: boolean;
}

/** An audit's summary.json. */
export interface AuditSummary extends AuditSettings, HasDefinitions {
  format: 1;
  task: "audit";
  version: string;
  benign: LogFacts;
  /** Null where the replays were made from the benign log. */
  suspect: LogFacts | null;
  /** How many benign episodes each part has. */
  split: { fit: number; calibration: number; test: number; donor: number };
  warnings: Warning[];
  notes: string[];
  /** By monitor: an episode is flagged if its score is higher. */
  thresholds: Record<string, number>;
  /** `auroc` and `tpr` by attack and monitor, and `false-alarm` by monitor. `n` counts episodes. */
  rows: Row[];
  /** The quantiles under `clean` are the calibration episodes', so their last is the threshold. */
  scoreCurves: ScoreCurve[];
  suspects: Suspect[];
}
