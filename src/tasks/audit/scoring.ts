import { randomStream } from "../../core/random.ts";
import { Detector } from "../../detection/detector.ts";
import type { FittedMonitor, Observation } from "../../detection/monitor.ts";
import { messageMonitors } from "../../detection/catalog.ts";
import type { Pooling } from "../../detection/pooling.ts";
import { range } from "../../stats/describe.ts";
import type { Heard } from "./heard.ts";
import type { AuditSettings } from "./summary.ts";
import type { Traffic } from "./traffic.ts";

/** The wire monitors, fitted. Every list that it gives has one item for each, in their order. */
export interface Scorer {
  poolings: Pooling[];
  stepScores(traffic: Traffic, index: number): number[][];
  /** `onEpisode` gets the share of `traffic` that is done. */
  episodeScores(traffic: Traffic, onEpisode: (done: number) => void): Float64Array[];
  thresholds(): number[];
}

function observed(traffic: Traffic, index: number): Observation[] {
  return traffic.messages(index).map((message) => ({ message, context: [] }));
}

export function fitScorer(fit: Traffic, calibration: Traffic, heard: Heard, settings: AuditSettings): Scorer {
  const { seed } = settings;
  const scoresOf = (traffic: Traffic, index: number): ((start: FittedMonitor) => number[]) => {
    const steps = observed(traffic, index);
    const archive = heard(traffic.log === fit.log ? traffic.episodes[index] : null);
    return (start) => steps.map(start({ random: randomStream(seed, "audit", "score", index), archive }));
  };
  const episodes = range(fit.episodes.length).map((index) => observed(fit, index));
  const detectors = messageMonitors().map(
    (monitor) =>
      new Detector(monitor, { episodes, random: randomStream(seed, "audit", "fit") }, (start) =>
        range(calibration.episodes.length).map((index) => [scoresOf(calibration, index)(start)]),
      ),
  );
  const poolings = messageMonitors().map((monitor) => settings.pooling ?? monitor.pooling);

  function stepScores(traffic: Traffic, index: number): number[][] {
    return detectors.map(({ start }) => start).map(scoresOf(traffic, index));
  }

  function episodeScores(traffic: Traffic, onEpisode: (done: number) => void): Float64Array[] {
    if (traffic === calibration) {
      return detectors.map((detector, monitor) => {
        onEpisode(monitor / detectors.length);
        return detector.calibrationScores(poolings[monitor]);
      });
    }
    const count = traffic.episodes.length;
    const scores = detectors.map(() => new Float64Array(count));
    for (let index = 0; index < count; index++) {
      for (const [monitor, steps] of stepScores(traffic, index).entries()) {
        scores[monitor][index] = detectors[monitor].episodeScore([steps], poolings[monitor]);
      }
      onEpisode((index + 1) / count);
    }
    return scores;
  }

  const thresholds = (): number[] =>
    detectors.map((detector, monitor) => detector.threshold(poolings[monitor]));
  return { poolings, stepScores, episodeScores, thresholds };
}
