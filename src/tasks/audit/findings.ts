// One sender's part of the summary, from its episode scores.
import { randomStream } from "../../core/random.ts";
import { scoreShape } from "../../detection/scoring.ts";
import { range } from "../../stats/describe.ts";
import type { ScoreCurve } from "../summary.ts";
import { alarmsOf } from "./alarms.ts";
import { steadinessOf } from "./chance.ts";
import { isFreshness, poolingFor, thresholdFor } from "./monitors.ts";
import { detectionRows, LEAST_EPISODES, type MonitorScores } from "./detection.ts";
import { isConstant } from "../../logs/log.ts";
import { changesMessages } from "./replays.ts";
import type { Scorer } from "./scoring.ts";
import type { AuditSummary, SenderFacts, Suspect } from "./summary.ts";
import type { Traffic } from "./traffic.ts";
import { warningsAbout } from "./warnings.ts";

const MOST_SUSPECT = 10;

export interface ScoredSet {
  traffic: Traffic;
  /** Episode scores by monitor, where it has any. */
  scores: Map<string, Float64Array>;
  /** For a suspect log, each episode's highest. */
  excess?: number[];
}

export type Findings = { facts: SenderFacts; excess?: number[] } & Pick<
  AuditSummary,
  "warnings" | "rows" | "scoreCurves" | "suspects"
>;

export function findingsOf(
  scorer: Scorer,
  place: number,
  [calibration, test, ...attacked]: ScoredSet[],
): Findings {
  const { plan } = scorer;
  const [benign, suspect] = [plan.logs.benign[place], plan.logs.suspect?.[place] ?? null];
  const { split, heard } = scorer.design(place);
  const scored = scorer.monitors
    .filter(({ name }) => test.scores.has(name))
    .map((monitor) => {
      const { name } = monitor;
      const own = ({ scores }: ScoredSet): Float64Array => scores.get(name) as Float64Array;
      const pooling = poolingFor(monitor, plan.pooling);
      return {
        monitor: name,
        keys: { monitor: name, ...(pooling !== monitor.pooling && { pooling }) },
        threshold: thresholdFor(name, own(calibration)),
        calibration: own(calibration),
        test: own(test),
        suspects: new Map(attacked.map((set) => [set.traffic.name, own(set)])),
        suspect: own(attacked[0]),
      };
    });
  const steadiness = steadinessOf(scored);
  const monitors = scored.map((monitor, place) => ({ ...monitor, ...steadiness[place] }));
  const { sender } = benign;
  const keyed = <Item extends object>(items: Item[]): Item[] =>
    sender === undefined ? items : items.map((item) => ({ sender, ...item }));
  // An old id or stamp needs few benign episodes to be seen for what it is.
  const judged = monitors.filter(
    ({ monitor }) => split.test.length >= LEAST_EPISODES || isFreshness(monitor),
  );
  const { alarms = null, excess } =
    suspect && judged.length > 0 ? alarmsOf(judged, suspect, plan.logs.benign.length) : {};
  const drifting = monitors.flatMap(({ monitor, drifts }) => (drifts ? monitor : []));

  return {
    excess,
    facts: {
      ...(sender !== undefined && { sender }),
      split: {
        fit: split.fit.length,
        calibration: split.calibration.length,
        test: split.test.length,
        donor: split.donor.length,
      },
      thresholds: Object.fromEntries(monitors.map(({ monitor, threshold }) => [monitor, threshold])),
      isConstant:
        !monitors.some(({ monitor }) => isFreshness(monitor)) &&
        isConstant(benign, ...(suspect ? [suspect] : [])),
      unchanged: suspect
        ? []
        : attacked.flatMap(({ traffic }) => (changesMessages(traffic) ? [] : traffic.name)),
      alarms: alarms && { ...alarms, top: keyed(alarms.top) },
    },
    warnings: keyed(warningsAbout(benign, suspect, split, heard, drifting)),
    rows: keyed(detectionRows(monitors, !suspect, randomStream(plan.seed, "audit", "bootstrap"))),
    scoreCurves: keyed(monitors.flatMap(curvesOf)),
    suspects: keyed(
      attacked.flatMap(({ traffic, scores }) =>
        monitors.flatMap(({ monitor, threshold }) =>
          mostSuspect(traffic, monitor, scores.get(monitor) as Float64Array, threshold),
        ),
      ),
    ),
  };
}

function curvesOf({ keys, calibration, test, suspects }: MonitorScores): ScoreCurve[] {
  return [["clean", calibration] as const, ...suspects].map(([attack, scores]) => ({
    attack,
    ...keys,
    ...scoreShape(test, scores),
  }));
}

function mostSuspect(traffic: Traffic, monitor: string, scores: Float64Array, threshold: number): Suspect[] {
  return range(scores.length)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, MOST_SUSPECT)
    .map((index) => ({
      attack: traffic.name,
      monitor,
      episode: traffic.log.ids[traffic.episodes[index]],
      index,
      score: scores[index],
      flagged: scores[index] > threshold,
    }));
}
