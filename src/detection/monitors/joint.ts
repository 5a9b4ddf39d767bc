import { quantileOfSorted, sorted } from "../../stats/describe.ts";
import { archiveOf } from "../archive.ts";
import type { FitSet, FittedMonitor } from "../monitor.ts";
import { cusum, cusumAllowance, pool } from "../pooling.ts";

const NOTHING_HEARD = archiveOf([]);

/** Each benign episode's step scores under a monitor. */
function benignScores(start: FittedMonitor, { episodes, random }: FitSet): number[][] {
  return episodes
    .filter((steps) => steps.length > 0)
    .map((steps) => {
      const score = start({ random, archive: NOTHING_HEARD });
      return steps.map((step) => score(step));
    });
}

/**
 * Several monitors as one, whose score is the highest of theirs on a common scale: the share of benign episodes
 * that never score as high. One threshold then gives each an equal part of the false alarms.
 * A part scores −Infinity at a step of which it has nothing to say.
 */
export function joint(parts: FittedMonitor[], benign: FitSet): FittedMonitor {
  const scales = parts.map((part) =>
    fitScale(benignScores(part, benign).map((scores) => pool(scores, "max", 0))),
  );
  return (episode) => {
    const scorers = parts.map((start) => start(episode));
    return (observation) => {
      // A limit is on the common scale, which no part knows.
      const step = observation.limit === undefined ? observation : { ...observation, limit: undefined };
      let highest = 0;
      for (let i = 0; i < scorers.length; i++) highest = Math.max(highest, scales[i](scorers[i](step)));
      return highest;
    };
  };
}

/** A part that gathers weak evidence from step to step, by CUSUM. */
export function summed(start: FittedMonitor, benign: FitSet): FittedMonitor {
  const allowance = cusumAllowance(benignScores(start, benign).flat().filter(Number.isFinite));
  return (episode) => {
    const [score, accumulate] = [start(episode), cusum(allowance)];
    return (observation) => accumulate(score(observation));
  };
}

/** From 0 to 1 among the benign scores; past the highest it goes on, in units of that one's lead over the median. */
function fitScale(episodeScores: number[]): (score: number) => number {
  const ascending = sorted(episodeScores.filter(Number.isFinite));
  if (ascending.length === 0) return () => 0;
  const highest = ascending[ascending.length - 1];
  const lead = highest - quantileOfSorted(ascending, 0.5) || 1;
  return (score) => {
    if (score > highest) return 1 + (score - highest) / lead;
    let low = 0;
    for (let high = ascending.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (ascending[middle] < score) low = middle + 1;
      else high = middle;
    }
    return low / ascending.length;
  };
}
