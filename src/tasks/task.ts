import type { Findings } from "./summary.ts";

export interface BasePlan {
  format: 1;
  task: string;
}

/** One line of trials.jsonl. */
export type Trial = Record<string, string | number | boolean | null>;

/** A piece of work whose outcome depends on the plan alone. */
export interface Unit {
  /** Unique in its plan, and safe as a file name. */
  key: string;
  /** What a progress line calls it, such as "Training". */
  stage: string;
  /** Units of one group (a team) share caches and a shard, and need only each other. */
  group: string;
  needs: string[];
  /** Rough seconds on one core, for progress and time left. */
  cost: number;
  /** Within a group, lower ranks start first. */
  rank: number;
  /** On a GPU, units with the same `stack` run as one batch. */
  stack?: string;
  /** Its outcome is the user's own file, which the run cannot compute. */
  given?: boolean;
  /** The trials that it holds: how many, and the fields that they all share. */
  trials?: { count: number; labels: Trial };
}

export interface Outcome {
  /** Small, plain JSON: all that a summary reads. */
  result: unknown;
  /** Bulk (weights, columns of trials) as safetensors, or empty. */
  data: Uint8Array;
  /** Plain JSON about how it was made. No digest covers it. */
  notes?: Notes;
}

export interface Notes {
  engine?: string;
  /** Training accuracy at evenly spaced updates. */
  curve?: CurvePoint[];
}

export type CurvePoint = [update: number, accuracy: number];

/** A finished unit without its bulk. `hash` covers `result` and `data`. */
export interface Entry extends Omit<Outcome, "data"> {
  key: string;
  hash: string;
}

export interface UnitProgress {
  key: string;
  /** From 0 to 1. */
  done: number;
  /** What is going on, where the stage does not say it ("Downloading 40 of 724 MB"). */
  status?: string;
  curve?: CurvePoint[];
  /** A team's weights so far, as safetensors, for showing it improve. */
  weights?: Uint8Array;
}

/** `gpu` trains with tfjs on WebGPU and runs language models with web-llm; `cpu` needs neither. */
export type EngineName = "cpu" | "gpu";

/** What a worker may ask of the shell that started it. */
export interface Host {
  /** The bulk of a finished unit. */
  data(key: string): Promise<Uint8Array>;
  /** A shipped file, by its path under public/. */
  asset(path: string): Promise<Uint8Array>;
  checkpoint(key: string): Promise<Uint8Array | undefined>;
  saveCheckpoint(key: string, bytes: Uint8Array): Promise<void>;
  finish(key: string, outcome: Outcome): Promise<void>;
  progress(progress: UnitProgress): Promise<void>;
  /** Tells the user of something that the run got past, such as a lost GPU. */
  notice(message: string): Promise<void>;
  /** False while verifying, when no result that was computed ahead may stand in for the work. */
  allowsCache(): Promise<boolean>;
}

/** The light half of a task, which the page loads at once. */
export interface Task<Plan extends BasePlan> {
  /** Completes a loose plan, or throws an InputError that names the field. Idempotent. */
  parse(input: unknown): Plan;
  /** Every unit, in the order of trials.jsonl. */
  units(plan: Plan): Unit[];
  trials(plan: Plan, unit: Unit, data: Uint8Array): Trial[];
  /** Works on an unfinished run too. */
  summarize(plan: Plan, entries: ReadonlyMap<string, Entry>): Findings;
  /** Set where each worker would load a large model. */
  maxWorkers?: number;
}

/** The heavy half of a task, which only workers load. */
export interface TaskWork<Plan extends BasePlan, Playback> {
  /** Calls `host.finish` once for each key. */
  run(plan: Plan, keys: string[], engine: EngineName, host: Host): Promise<void>;
  /** Everything about the trial at `index` of a finished unit. */
  inspect(plan: Plan, key: string, index: number, host: Host): Promise<Playback>;
}
