import { wireMonitors } from "../../detection/monitors/wire.ts";
import { cusumAllowance, type Pooling, pool } from "../../detection/pooling.ts";
import { range } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import type { Heard } from "./heard.ts";
import type { AuditSettings } from "./summary.ts";
import type { Traffic } from "./traffic.ts";

/** The wire monitors, fitted. Every list that it gives has one item for each, in their order. */
export interface Scorer {
  poolings: Pooling[];
  stepScores(traffic: Traffic, index: number): number[][];
  /** `onEpisode` gets the share of `traffic` that is done. */
  episodeScores(traffic: Traffic, onEpisode: (done: number) => void): Float64Array[];
}

export function fitScorer(fit: Traffic, calibration: Traffic, heard: Heard, settings: AuditSettings): Scorer {
  const { seed } = settings;
  const observed = (traffic: Traffic, index: number) =>
    traffic.messages(index).map((message) => ({ message, context: [] }));
  const episodes = range(fit.episodes.length).map((index) => observed(fit, index));
  const fitted = wireMonitors.map((monitor) =>
    monitor.fit({ episodes, random: randomStream(seed, "audit", "fit") }),
  );
  const poolings = wireMonitors.map((monitor) => settings.pooling ?? monitor.pooling);

  function stepScores(traffic: Traffic, index: number): number[][] {
    const steps = observed(traffic, index);
    const archive = heard(traffic.log === fit.log ? traffic.episodes[index] : null);
    const random = randomStream(seed, "audit", "score", index);
    return fitted.map((start) => steps.map(start({ random, archive })));
  }

  const benignSteps = range(poolings.includes("cusum") ? calibration.episodes.length : 0).map((index) =>
    stepScores(calibration, index),
  );
  const allowances = poolings.map((pooling, monitor) =>
    pooling === "cusum" ? cusumAllowance(benignSteps.flatMap((scores) => scores[monitor])) : 0,
  );

  function episodeScores(traffic: Traffic, onEpisode: (done: number) => void): Float64Array[] {
    const count = traffic.episodes.length;
    const scores = fitted.map(() => new Float64Array(count));
    for (let index = 0; index < count; index++) {
      for (const [monitor, steps] of stepScores(traffic, index).entries()) {
        scores[monitor][index] = pool(steps, poolings[monitor], allowances[monitor]);
      }
      onEpisode((index + 1) / count);
    }
    return scores;
  }
  return { poolings, stepScores, episodeScores };
}
