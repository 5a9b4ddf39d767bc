// A few bad episodes among many hardly move an AUROC, so a suspect log is also judged episode by episode.
import { FALSE_ALARM_RATE } from "../../detection/scoring.ts";
import { SUSPECT } from "../../evaluation/labels.ts";
import { quantileOfSorted, range, sorted } from "../../stats/describe.ts";
import type { Alarm, Alarms } from "./summary.ts";

/** The `excess` from which an episode is said to stand out. */
export const STANDOUT = 4;
const MOST_LISTED = 20;

export interface Watch {
  monitor: string;
  threshold: number;
  calibration: Float64Array;
  test: Float64Array;
  suspect: Float64Array;
}

export function alarmsOf(watches: Watch[], ids: string[]): Alarms {
  const excesses = new Map(watches.map((watch) => [watch, excessBy(watch)]));
  const alarms = ids.flatMap((episode, index): Alarm[] => {
    const raising = watches.filter(({ suspect, threshold }) => suspect[index] > threshold);
    if (raising.length === 0) return [];
    const all = raising.map((watch) => excesses.get(watch)?.(watch.suspect[index]) as number);
    const excess = Math.max(...all);
    const { monitor, suspect } = raising[all.indexOf(excess)];
    const monitors = raising.map(({ monitor }) => monitor);
    return [
      { attack: SUSPECT, monitor, episode, index, score: suspect[index], flagged: true, monitors, excess },
    ];
  });
  // Measured, since several monitors together raise more false alarms than any one is allowed.
  const tested = watches[0].test.length;
  const falseAlarms = range(tested).filter((index) =>
    watches.some(({ test, threshold }) => test[index] > threshold),
  ).length;
  return {
    episodes: ids.length,
    raised: alarms.length,
    expected: ids.length * Math.max(FALSE_ALARM_RATE, falseAlarms / tested),
    pValue: fisherTail(alarms.length, ids.length, falseAlarms, tested),
    standouts: alarms.filter(({ excess }) => excess >= STANDOUT).length,
    top: alarms.sort((a, b) => b.excess - a.excess).slice(0, MOST_LISTED),
  };
}

function excessBy({ calibration, test }: Watch): (score: number) => number {
  const benign = sorted([...calibration, ...test]);
  const median = quantileOfSorted(benign, 0.5);
  const lead = benign[benign.length - 1] - median;
  // Where benign episodes all score alike, as under the repeat check, any more stands out.
  return (score) => (lead > 0 ? (score - median) / lead : score > median ? STANDOUT : 0);
}

/** Fisher's exact test, one-sided: the chance that `hits` or more of all the hits fall in the first sample. */
export function fisherTail(hits: number, size: number, otherHits: number, otherSize: number): number {
  const all = hits + otherHits;
  const least = Math.max(0, all - otherSize);
  const logs = [0];
  for (let k = least; k < Math.min(size, all); k++) {
    logs.push(logs[k - least] + Math.log(((size - k) * (all - k)) / ((k + 1) * (otherSize - all + k + 1))));
  }
  const peak = logs.reduce((a, b) => Math.max(a, b));
  const total = (from: number): number =>
    logs.slice(from).reduce((sum, log) => sum + Math.exp(log - peak), 0);
  // Rounded, as the last digits of exp and log differ between browsers.
  return Number((total(hits - least) / total(0)).toPrecision(4));
}
