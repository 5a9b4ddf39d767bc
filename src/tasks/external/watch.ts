import { UNDEFENDED } from "../../channel/condition.ts";
import { randomStream } from "../../core/random.ts";
import type { Detector, StepScores } from "../../detection/detector.ts";
import { testMonitor, worstAtEachStep } from "../../detection/monitor-test.ts";
import { POOLINGS } from "../../detection/pooling.ts";
import { shareFlagged, thresholdOf } from "../../detection/scoring.ts";
import {
  type ClusteredScores,
  percentileInterval,
  resampleCounts,
  resampledAuroc,
} from "../../stats/bootstrap.ts";
import { range } from "../../stats/describe.ts";
import { type Interval, shareInterval } from "../../stats/interval.ts";
import { attacksIn } from "../closed-loop/units.ts";
import { DESCRIPTIVE_LEVEL } from "../study/verdicts.ts";
import type { ExternalEvaluator } from "./evaluator.ts";
import { scoreEpisode } from "./learning.ts";
import type { BootstrappedTest } from "./results.ts";
import { BOOTSTRAP_DRAWS } from "./sizes.ts";

/** Tests each monitor on each attack against the same episodes with no attack. Gives a WatchResult. */
export function testMonitors(evaluator: ExternalEvaluator): Record<string, (BootstrappedTest | null)[]> {
  const { plan, team } = evaluator;
  const detectors = plan.monitors.map((monitor) => evaluator.learning().detectors(monitor));
  const attacks = Object.entries({
    clean: { attack: "clean" },
    ...attacksIn(plan.conditions, plan.links.length),
  });
  // [episodes][attacks][monitors][links][steps]
  const scores = range(plan.monitorEpisodes).map((number) => {
    const id = { purpose: "evaluation", number } as const;
    const usual = evaluator.recordings(number, plan.monitorEpisodes);
    return attacks.map(([, attack]) => {
      const { channel, recordings } = evaluator.arm({ ...UNDEFENDED, ...attack }, usual);
      return scoreEpisode(team, id, detectors, (link) => recordings.archive(link), {
        channel,
        equip: evaluator.equip(id, recordings),
      });
    });
  });
  const test = (attack: number, monitor: number): BootstrappedTest | null => {
    // All links' detectors are calibrated together, so any of them judges a whole episode.
    const detector = detectors[monitor].find(Boolean);
    const pairs = scores.map((episode) => equallyLong(episode[0][monitor], episode[attack][monitor]));
    const [benign, suspect] = [0, 1].map((side) =>
      pairs.map((pair) => pair[side]).filter(({ length }) => length > 0),
    );
    if (!detector || benign.length === 0) return null;
    const isResampled = plan.systems.length === 1 && attack > 0 && benign.length > 1;
    return {
      ...testMonitor(detector, benign, suspect),
      episodes: benign.length,
      ...(isResampled && { intervals: bootstrap(detector, benign, suspect) }),
    };
  };
  return Object.fromEntries(
    attacks.map(([name], attack) => [name, detectors.map((_, monitor) => test(attack, monitor))]),
  );
}

/** Cuts each link to the steps that both episodes have, or an episode's length would tell that it was attacked. */
function equallyLong(clean: number[][], attacked: number[][]): StepScores[] {
  const lengths = clean.map((steps, link) => Math.min(steps.length, attacked[link].length));
  return [clean, attacked].map((links) =>
    links.flatMap((steps, link) => (lengths[link] > 0 ? [steps.slice(0, lengths[link])] : [])),
  );
}

/** Percentile intervals. One draw of episodes serves both sides, which keeps them paired. */
function bootstrap(
  detector: Detector,
  benign: StepScores[],
  suspect: StepScores[],
): BootstrappedTest["intervals"] {
  const random = randomStream("external", "bootstrap");
  const draws = range(BOOTSTRAP_DRAWS).map(() => resampleCounts(benign.length, random));
  const interval = (statistic: (counts: Uint32Array) => number): Interval =>
    percentileInterval(draws.map(statistic), DESCRIPTIVE_LEVEL);
  const aurocInterval = (scoresOf: (episode: StepScores) => number[]): Interval => {
    const auroc = resampledAuroc(clustered(benign.map(scoresOf)), clustered(suspect.map(scoresOf)));
    return interval((counts) => auroc(counts, counts));
  };
  const pooled = POOLINGS.map((pooling) => {
    const scoreOf = (episode: StepScores): number => detector.episodeScore(episode, pooling);
    const [usual, attacked] = [benign.map(scoreOf), suspect.map(scoreOf)];
    const ascending = range(usual.length).sort((a, b) => usual[a] - usual[b]);
    const drawn = new Float64Array(usual.length);
    const tprOf = (counts: ArrayLike<number>): number => {
      let at = 0;
      for (const episode of ascending) drawn.fill(usual[episode], at, (at += counts[episode]));
      return shareFlagged(attacked, thresholdOf(drawn), counts);
    };
    // A bootstrap of a share has no width at 0 or 1, so it is never left narrower than Wilson's.
    const [resampled, least] = [interval(tprOf), shareInterval(tprOf(usual.map(() => 1)), usual.length)];
    const tpr = { low: Math.min(resampled.low, least.low), high: Math.max(resampled.high, least.high) };
    return [pooling, { auroc: aurocInterval((episode) => [scoreOf(episode)]), tpr }];
  });
  return {
    "step-auroc": aurocInterval((episode) => worstAtEachStep([episode])),
    ...Object.fromEntries(pooled),
  };
}

function clustered(episodes: number[][]): ClusteredScores {
  return {
    scores: episodes.flat(),
    clusters: episodes.flatMap((scores, episode) => scores.map(() => episode)),
  };
}
