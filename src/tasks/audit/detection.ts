import { percentileInterval, resampleCounts, resampledAuroc } from "../../stats/bootstrap.ts";
import { range, sorted } from "../../stats/describe.ts";
import { shareFlagged, thresholdOf } from "../../detection/scoring.ts";
import type { Random } from "../../core/random.ts";
import type { Row, RowKeys } from "../summary.ts";
import { monitorVerdict } from "../study/verdicts.ts";

const LEVEL = 0.95;
export const DRAWS = 1000;
/** Benign test episodes, and attacked ones. A bootstrap of fewer is too narrow to trust. */
export const LEAST_EPISODES = 30;
const TOO_FEW = `A verdict needs at least ${LEAST_EPISODES} benign test episodes and as many attacked ones.`;

/** One monitor's episode scores. */
export interface MonitorScores {
  keys: RowKeys;
  calibration: Float64Array;
  test: Float64Array;
  /** By attack. */
  suspects: Map<string, Float64Array>;
}

/** How often each episode of each set was drawn. */
type Counts = Record<"calibration" | "test" | "suspect", Uint32Array>;

/**
 * Every monitor's rows, with percentile intervals. A draw resamples the calibration episodes too, so a
 * TPR's interval includes the threshold's own error. `paired` suspects were made from the test episodes,
 * one from each, and are drawn with them.
 */
export function detectionRows(
  monitors: MonitorScores[],
  paired: boolean,
  random: Random,
  onProgress: (done: number) => void,
): Row[] {
  const [{ calibration, test, suspects }] = monitors;
  const [suspect] = suspects.values();
  const countsBy = (draw: (size: number) => Uint32Array): Counts => {
    const counts = { calibration: draw(calibration.length), test: draw(test.length) };
    return { ...counts, suspect: paired ? counts.test : draw(suspect.length) };
  };
  const estimators = monitors.map(estimatorOf);
  const estimate = (counts: Counts): number[][] => estimators.map((estimator) => estimator(counts));

  const means = estimate(countsBy((size) => new Uint32Array(size).fill(1)));
  const isResampled = test.length > 1 && suspect.length > 1;
  const draws = range(isResampled ? DRAWS : 0).map((draw) => {
    onProgress(draw / DRAWS);
    return estimate(countsBy((size) => resampleCounts(size, random)));
  });

  return monitors.flatMap(({ keys }, monitor) => {
    const rowOf = (measure: string, attack: string, place: number): Row => {
      const values = draws.map((draw) => draw[monitor][place]);
      return {
        measure,
        attack,
        ...keys,
        mean: means[monitor][place],
        ...(isResampled
          ? percentileInterval(values, LEVEL)
          : { low: null, high: null, reason: "An interval needs at least two episodes of each kind." }),
        level: LEVEL,
        n: attack === "clean" ? test.length : suspect.length,
        perTeam: [],
        teams: [],
      };
    };
    const attacked = [...suspects.keys()].flatMap((attack, index) => {
      const [auroc, tpr] = [rowOf("auroc", attack, 1 + 2 * index), rowOf("tpr", attack, 2 + 2 * index)];
      const judgement =
        Math.min(test.length, suspect.length) >= LEAST_EPISODES
          ? { verdict: verdictOf(auroc, tpr) }
          : { verdict: null, reason: auroc.reason ?? TOO_FEW };
      return [{ ...auroc, ...judgement }, tpr];
    });
    return [...attacked, rowOf("false-alarm", "clean", 0)];
  });
}

function verdictOf({ mean, low, high }: Row, tpr: Row): string | null {
  if (mean === null || low === null || high === null || tpr.mean === null) return null;
  return monitorVerdict({ mean, low, high }, tpr.mean);
}

/** Gives the false-alarm rate, then the AUROC and TPR of each attack, in time linear in the episodes. */
function estimatorOf({ calibration, test, suspects }: MonitorScores): (counts: Counts) => number[] {
  const ascending = sorted(calibration);
  const drawn = new Float64Array(ascending.length);
  const alone = (scores: Float64Array) => ({ scores, clusters: range(scores.length) });
  const attacks = [...suspects.values()].map((scores) => ({
    scores,
    auroc: resampledAuroc(alone(test), alone(scores)),
  }));
  return (counts) => {
    for (let i = 0, at = 0; i < ascending.length; i++) {
      for (let copies = counts.calibration[i]; copies > 0; copies--) drawn[at++] = ascending[i];
    }
    const threshold = thresholdOf(drawn);
    return [
      shareFlagged(test, threshold, counts.test),
      ...attacks.flatMap(({ scores, auroc }) => [
        auroc(counts.test, counts.suspect),
        shareFlagged(scores, threshold, counts.suspect),
      ]),
    ];
  };
}
