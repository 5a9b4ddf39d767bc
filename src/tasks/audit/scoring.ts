import { randomStream } from "../../core/random.ts";
import { logMonitors } from "../../detection/catalog.ts";
import { Detector } from "../../detection/detector.ts";
import { type FittedMonitor, type Monitor, NothingToFit, type Observation } from "../../detection/monitor.ts";
import { SUSPECT } from "../../evaluation/labels.ts";
import { range } from "../../stats/describe.ts";
import { type Heard, heardIn } from "./heard.ts";
import type { Log } from "./log.ts";
import { observationsOf } from "./observations.ts";
import { type Split, splitEpisodes } from "./split.ts";
import type { AuditSettings } from "./summary.ts";
import { loggedTraffic, madeReplays, type Traffic } from "./traffic.ts";

/** All that scores depend on, so that any thread gives the same. Both lists have a log for each sender. */
export interface Job extends AuditSettings {
  benign: Log[];
  suspect: Log[] | null;
}

/** Some episodes of one set, for one monitor. `sender` and `set` are places in their lists. */
export interface Part {
  sender: number;
  monitor: string;
  set: number;
  from: number;
  to: number;
}

/** Episode scores, or why the monitor has none. */
export type PartScores = Float64Array | string;

/** One sender's episodes, by their use. */
export interface Design {
  split: Split;
  heard: Heard;
  fit: Traffic;
  /** What is scored: the calibration and test episodes, then the suspect log or each made replay. */
  sets: Traffic[];
  /** The replays that these episodes are too short for. */
  omitted: string[];
}

export class Scorer {
  readonly monitors: Monitor[];
  private readonly designs: Design[] = [];
  /** Only the last, since a fit on wide messages holds much memory. */
  private fitted?: { sender: number; name: string; monitor: Monitor; detector: Detector };

  constructor(readonly job: Job) {
    const { dims } = job.benign[0].context;
    const setup = {
      links: job.benign.length,
      context: dims > 0 ? [dims] : [],
      settings: [],
      hasTruth: false,
    };
    this.monitors = logMonitors(setup);
  }

  design(sender: number): Design {
    if (this.designs[sender]) return this.designs[sender];
    const { seed } = this.job;
    const [benign, suspect] = [this.job.benign[sender], this.job.suspect?.[sender]];
    const split = splitEpisodes(benign, !suspect, randomStream(seed, "audit", "split"));
    const part = (name: keyof Split): Traffic => loggedTraffic(name, benign, split[name]);
    const { made, omitted } = suspect
      ? { made: [loggedTraffic(SUSPECT, suspect, Uint32Array.from(suspect.ids.keys()))], omitted: [] }
      : madeReplays(benign, split, seed);
    const sets = [part("calibration"), part("test"), ...made];
    return (this.designs[sender] = { split, heard: heardIn(benign), fit: part("fit"), sets, omitted });
  }

  score(part: Part): PartScores {
    try {
      const { monitor, detector } = this.fit(part);
      const pooling = this.job.pooling ?? monitor.pooling;
      const episodes = this.scoresBy(detector.start, part);
      return Float64Array.from(episodes, (steps) => detector.episodeScore([steps], pooling));
    } catch (error) {
      if (error instanceof NothingToFit) return error.message;
      throw error;
    }
  }

  /** [episodes, steps] */
  stepScores(part: Part): number[][] {
    return this.scoresBy(this.fit(part).detector.start, part);
  }

  private fit({ sender, monitor: name }: Part): NonNullable<Scorer["fitted"]> {
    if (this.fitted?.sender === sender && this.fitted.name === name) return this.fitted;
    this.fitted = undefined;
    const monitor = this.monitors.find((monitor) => monitor.name === name) as Monitor;
    const { fit, sets } = this.design(sender);
    const episodes = range(fit.episodes.length).map((index) => this.observed(fit, index));
    const calibration = { sender, monitor: name, set: 0, from: 0, to: sets[0].episodes.length };
    const detector = new Detector(
      monitor,
      { episodes, random: randomStream(this.job.seed, "audit", "fit"), inBatches: true },
      (start) => this.scoresBy(start, calibration).map((steps) => [steps]),
    );
    return (this.fitted = { sender, name, monitor, detector });
  }

  private scoresBy(start: FittedMonitor, { sender, set, from, to }: Part): number[][] {
    const { sets, heard, fit } = this.design(sender);
    const traffic = sets[set];
    const episodes = range(to - from).map((place) => this.observed(traffic, from + place));
    start.ahead?.(episodes.flat());
    return episodes.map((steps, place) => {
      const archive = heard(traffic.log === fit.log ? traffic.episodes[from + place] : null);
      const score = start({ random: randomStream(this.job.seed, "audit", "score", from + place), archive });
      return steps.map((step) => score(step));
    });
  }

  private observed(traffic: Traffic, index: number): Observation[] {
    const { benign, suspect } = this.job;
    return observationsOf(traffic, index, suspect?.includes(traffic.log) ? suspect : benign);
  }
}
