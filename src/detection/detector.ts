import { sorted } from "../stats/describe.ts";
import type { FitSet, FittedMonitor, Monitor, Observation } from "./monitor.ts";
import { cusum, cusumAllowance, type Pooling, pool } from "./pooling.ts";
import { thresholdOf } from "./scoring.ts";

/** One episode's scores, as [links][steps]. */
export type StepScores = ArrayLike<number>[];

/** What an alarm watches on one link in one episode. */
export interface Statistic {
  threshold: number;
  /** Whether `next` may be given this step, at which perhaps nothing arrived. */
  hears: (observation: Observation) => boolean;
  /** Takes in a step, and gives the step's score or, under CUSUM, the running sum. */
  next: (observation: Observation) => number;
  /** Whether `next` would pass the threshold, which some monitors can tell sooner. False for a step that it does not hear. */
  passes: (observation: Observation) => boolean;
}

/** A monitor that is fitted on some benign episodes, and calibrated on others when that is first needed. */
export class Detector {
  /** Begins one link's episode. */
  readonly start: FittedMonitor;
  readonly hearsSilence: boolean;
  private calibration?: { episodes: StepScores[]; allowance: number };
  private readonly thresholds: Partial<Record<Pooling, number>> = {};

  constructor(
    monitor: Monitor,
    fitSet: FitSet,
    private readonly scoreCalibrationSet: (start: FittedMonitor) => StepScores[],
  ) {
    this.start = monitor.fit(fitSet);
    this.hearsSilence = monitor.hearsSilence ?? false;
  }

  /** An episode is as suspect as the most suspect of its links. */
  episodeScore(links: StepScores, pooling: Pooling): number {
    const allowance = pooling === "cusum" ? this.calibrated().allowance : 0;
    return links.reduce<number>((most, steps) => Math.max(most, pool(steps, pooling, allowance)), -Infinity);
  }

  calibrationScores(pooling: Pooling): Float64Array {
    return Float64Array.from(this.calibrated().episodes, (links) => this.episodeScore(links, pooling));
  }

  threshold(pooling: Pooling): number {
    return (this.thresholds[pooling] ??= thresholdOf(sorted(this.calibrationScores(pooling))));
  }

  /** An alarm cannot wait for an episode's mean or least score, so it watches each step's unless it sums them. */
  statistic(pooling: Pooling, episode: Parameters<FittedMonitor>[0]): Statistic {
    const threshold = this.threshold(pooling === "cusum" ? "cusum" : "max");
    const score = this.start(episode);
    const hears = ({ missing }: Observation): boolean => !missing || this.hearsSilence;
    if (pooling === "cusum") {
      const accumulate = cusum(this.calibrated().allowance);
      const next: Statistic["next"] = (observation) => accumulate(score(observation));
      return {
        threshold,
        next,
        hears,
        passes: (observation) => hears(observation) && next(observation) > threshold,
      };
    }
    return {
      threshold,
      next: score,
      hears,
      passes(observation) {
        const { message, context, peers, missing } = observation;
        return (
          hears(observation) && score({ message, context, peers, missing, limit: threshold }) > threshold
        );
      },
    };
  }

  private calibrated(): NonNullable<Detector["calibration"]> {
    if (this.calibration) return this.calibration;
    const episodes = this.scoreCalibrationSet(this.start);
    const steps = episodes.flatMap((links) => links.flatMap((scores) => Array.from(scores)));
    return (this.calibration = { episodes, allowance: cusumAllowance(steps) });
  }
}
