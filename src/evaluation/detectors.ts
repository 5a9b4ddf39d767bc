import { CLEAN, type Condition } from "../channel/condition.ts";
import type { Predictor } from "../channel/fallbacks.ts";
import { identityOf } from "../channel/message.ts";
import { remembered } from "../core/remembered.ts";
import { archiveOf } from "../detection/archive.ts";
import {
  Calibration,
  Detector,
  type Fitted,
  restartingAtSeams,
  type StepScores,
} from "../detection/detector.ts";
import { type Archive, type Monitor, NothingToFit, type Observation } from "../detection/monitor.ts";
import { fitPredictor } from "../detection/predictor.ts";
import { thresholdOf } from "../detection/scoring.ts";
import { range, sorted, sum } from "../stats/describe.ts";
import type { Evaluator } from "./evaluator.ts";
import { observe, scoreEpisodes } from "./scores.ts";

/** With a hole where a monitor does not apply, or had nothing to fit on. */
export type ByLink<Item> = (Item | undefined)[];

/** The benign faults of a link, which monitors are calibrated under. */
export type Faults = Pick<Condition, "loss" | "jitter">;

/** What an array and an observation take besides their numbers. */
const STEP_BYTES = 400;

/** For a link whose benign scores are 0. A flag of 1 there then outranks a link that always flags, as tokens do under `repeat`. */
const QUIET_SCALE = 0.5;

/** What a system's receivers have learned from benign traffic. Each thing is made on first use. */
export class Detectors {
  /** Why a monitor has no score on some link. */
  private readonly unfitted = new Map<Monitor, string>();
  private readonly fits = new Map<Monitor, ByLink<Fitted>>();
  private readonly calibrations = new Map<string, Map<Monitor, ByLink<Detector>>>();
  private readonly predictors: Predictor[] = [];
  private readonly archives: Archive[] = [];
  /** [episodes][links][steps] */
  private traffic?: Observation[][][];

  constructor(
    private readonly evaluator: Evaluator,
    /** Episodes in each benign set. */
    private readonly sizes: Record<"fit" | "calibration", number>,
  ) {}

  fitted(monitor: Monitor): ByLink<Fitted> {
    const { links, sharesMonitors } = this.evaluator.system;
    return remembered(this.fits, monitor, () => {
      if (!sharesMonitors) return links.map((_, link) => this.fit(monitor, link));
      return Array<Fitted | undefined>(links.length).fill(this.fit(monitor, 0));
    });
  }

  /** As [monitors][links]. Those that are new on such a link are calibrated together, on one set of episodes. */
  calibrated(monitors: Monitor[], { loss, jitter }: Faults = CLEAN): ByLink<Detector>[] {
    const known = remembered(this.calibrations, `${loss} ${jitter}`, () => new Map());
    const fresh = [...new Set(monitors)].filter((monitor) => !known.has(monitor));
    if (fresh.length > 0) {
      // On a faulty link a lost frame is usual, so no monitor takes it for a message.
      const fits = fresh.map((monitor) =>
        this.fitted(monitor).map(
          (one) => one && { ...one, hearsSilence: one.hearsSilence && !loss && !jitter },
        ),
      );
      const { evaluator } = this;
      const episodes = evaluator
        .inBlocks("calibration", this.sizes.calibration)
        .flatMap((block) => scoreEpisodes(evaluator, { ...CLEAN, loss, jitter }, fits, block(), "skip"));
      const longestGap = episodes.reduce((most, { longestGap }) => Math.max(most, longestGap), 0);
      fresh.forEach((monitor, index) => {
        const scores = episodes.map((episode) => episode.scores[index]);
        known.set(monitor, this.underOneThreshold(fits[index], scores, longestGap));
      });
    }
    return monitors.map((monitor) => known.get(monitor));
  }

  whyUnfitted(monitor: Monitor): string {
    return this.unfitted.get(monitor) ?? `The monitor "${monitor.name}" had no benign message to fit on.`;
  }

  predictor(link: number): Predictor {
    const { system } = this.evaluator;
    const own = system.sharesMonitors ? 0 : link;
    if (this.predictors[own]) return this.predictors[own];
    const episodes = this.benign(own).map((steps) => steps.map(({ message }) => message));
    return (this.predictors[own] = episodes.some(({ length }) => length > 1)
      ? fitPredictor(episodes, system.random("predictor", own), system.links[own].space)
      : (message) => message);
  }

  /** For an episode with no recordings. */
  archive(link: number): Archive {
    const heard = (): Archive => {
      const { system } = this.evaluator;
      const steps = this.benign(link).slice(0, system.fitLimit?.archived).flat();
      return archiveOf(steps.map(({ message }) => message));
    };
    return { has: (message) => (this.archives[link] ??= heard()).has(message) };
  }

  /** Where links share a monitor, each link of an episode counts as an episode. */
  private benign(link: number): Observation[][] {
    this.traffic ??= this.playFitSet();
    const episodes = this.evaluator.system.sharesMonitors
      ? this.traffic.flat()
      : this.traffic.map((links) => links[link]);
    return episodes.filter(({ length }) => length > 0);
  }

  private playFitSet(): Observation[][][] {
    const { evaluator } = this;
    const { batch, fitLimit: { episodes = Infinity, bytes = Infinity } = {} } = evaluator.system;
    const count = Math.min(this.sizes.fit, episodes);
    const sizeOf = ({ message, context }: Observation): number =>
      STEP_BYTES + identityOf(message).length + (context[0]?.byteLength ?? 0);
    const traffic: Observation[][][] = [];
    for (let held = 0; traffic.length < count && held < bytes; ) {
      const next = range(Math.min(batch, count - traffic.length)).map((i) =>
        evaluator.system.episode("fit", traffic.length + i),
      );
      for (const links of observe(evaluator, CLEAN, next)) {
        if (held >= bytes) break;
        traffic.push(links);
        if (bytes < Infinity) held += sum(links.flat().map(sizeOf));
      }
    }
    return traffic;
  }

  private fit(monitor: Monitor, link: number): Fitted | undefined {
    const { system } = this.evaluator;
    const { setup, space } = system.links[link];
    const episodes = this.benign(link);
    if (episodes.length === 0 || monitor.whyNot?.(setup)) return undefined;
    try {
      const random = system.random("fit", link, monitor.name);
      const start = monitor.fit({ episodes, random, space, link, ...system.knowledge?.() });
      return {
        start: restartingAtSeams(start),
        hearsSilence: monitor.hearsSilence,
        usesArchive: monitor.usesArchive,
      };
    } catch (error) {
      if (!(error instanceof NothingToFit)) throw error;
      this.unfitted.set(monitor, error.message);
      return undefined;
    }
  }

  /**
   * One threshold for all links, so that the whole system raises false alarms at the usual rate. Links with monitors
   * of their own have their scores divided by their benign 99th percentile, or the largest numbers would drown the rest.
   */
  private underOneThreshold(
    fits: ByLink<Fitted>,
    episodes: number[][][],
    longestGap: number,
  ): ByLink<Detector> {
    const isScaled = !this.evaluator.system.sharesMonitors && fits.filter(Boolean).length > 1;
    const scales = fits.map((_, link) =>
      isScaled ? thresholdOf(sorted(episodes.flatMap((links) => links[link]))) || QUIET_SCALE : 1,
    );
    const scores: StepScores[] = episodes
      .map((links) =>
        links
          .map((steps, link) => steps.map((score) => score / scales[link]))
          .filter(({ length }) => length > 0),
      )
      .filter(({ length }) => length > 0);
    const calibration = new Calibration(scores, longestGap);
    return fits.map((fit, link) =>
      fit && scores.length > 0
        ? new Detector(isScaled ? scaled(fit, scales[link]) : fit, calibration)
        : undefined,
    );
  }
}

function scaled({ start, ...fit }: Fitted, scale: number): Fitted {
  return {
    ...fit,
    start(episode) {
      const score = start(episode);
      return (observation) => score({ ...observation, limit: undefined }) / scale;
    },
  };
}
