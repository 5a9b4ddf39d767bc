import type { Trial } from "../../tasks/task.ts";
import { FILTER_KEYS, type FilterKey, type OutcomeFilter } from "./href.ts";
import { failedSilently, failedUnwarned, succeeded } from "./outcome.ts";
import { opponentOf, type TrialRef, type TrialUnit, valueOf } from "./units.ts";

export interface Filter {
  keys: Partial<Record<FilterKey, string>>;
  outcome?: OutcomeFilter;
  /** For `silent`: a monitor that stands in for the alarm. */
  monitor?: string;
  /** For `unwarned`: the plan's. */
  warnWithin?: number;
  /** For `disagree`: the condition to compare with, or CLEAN_TWIN. */
  versus?: string;
}

export interface ListedTrial extends TrialRef {
  trial: Trial;
}

export type LoadTrials = (unit: TrialUnit, signal: AbortSignal) => Promise<Trial[]>;

/**
 * The trials that pass a filter, by position. It keeps one number for each unit and nothing
 * for a trial: rows are read again from their unit when they come into view.
 */
export class Listing {
  /** How many trials the filter's keys select, and how many of those have been tested for their outcome. */
  readonly candidates: number;
  searched = 0;
  private readonly units: TrialUnit[];
  /** For each searched unit, the position after its last match. */
  private readonly ends: number[] = [];
  private readonly filter: Filter;
  private readonly load: LoadTrials;

  constructor(all: TrialUnit[], filter: Filter, load: LoadTrials) {
    this.filter = filter;
    this.load = load;
    const { keys, outcome, versus = "" } = filter;
    this.units = all
      .filter((unit) =>
        FILTER_KEYS.every((key) => keys[key] === undefined || keys[key] === valueOf(unit, key)),
      )
      .filter((unit) => outcome !== "disagree" || opponentOf(unit, versus));
    this.candidates = this.units.reduce((sum, { count }) => sum + count, 0);
    if (!outcome) for (const unit of this.units) this.record(unit, unit.count);
  }

  /** The matches so far. */
  get length(): number {
    return this.ends.at(-1) ?? 0;
  }

  get complete(): boolean {
    return this.ends.length === this.units.length;
  }

  /** Counts the matches in one more unit. */
  async searchNext(signal: AbortSignal): Promise<void> {
    const unit = this.units[this.ends.length];
    const { indices } = await this.matchesIn(unit, signal);
    signal.throwIfAborted();
    this.record(unit, indices.length);
  }

  /** The trials from position `from` up to `to`, or to the end of the unit that `from` lies in. */
  async read(from: number, to: number, signal: AbortSignal): Promise<ListedTrial[]> {
    const at = this.ends.findIndex((end) => end > from);
    const start = this.ends[at - 1] ?? 0;
    const unit = this.units[at];
    const { trials, indices } = await this.matchesIn(unit, signal);
    return indices.slice(from - start, to - start).map((index) => ({ unit, index, trial: trials[index] }));
  }

  private record(unit: TrialUnit, matches: number): void {
    this.ends.push(this.length + matches);
    this.searched += unit.count;
  }

  private async matchesIn(
    unit: TrialUnit,
    signal: AbortSignal,
  ): Promise<{ trials: Trial[]; indices: number[] }> {
    const { outcome, monitor, warnWithin, versus = "" } = this.filter;
    const peer = outcome === "disagree" && opponentOf(unit, versus);
    const others = peer ? await this.load(peer, signal) : [];
    const trials = await this.load(unit, signal);
    const tests: Record<OutcomeFilter, (index: number) => boolean> = {
      succeeded: (index) => succeeded(trials[index]),
      failed: (index) => trials[index].success === false,
      silent: (index) => failedSilently(trials[index], monitor),
      unwarned: (index) => failedUnwarned(trials[index], warnWithin),
      disagree: (index) => index < others.length && succeeded(others[index]) !== succeeded(trials[index]),
    };
    const indices = trials.map((_, index) => index);
    return { trials, indices: outcome ? indices.filter(tests[outcome]) : indices };
  }
}
