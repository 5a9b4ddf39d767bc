import { UNDEFENDED } from "../channel/condition.ts";
import { POOLINGS, pool } from "../detection/pooling.ts";
import { quantileOfSorted, range, sorted } from "../stats/describe.ts";
import { auroc, truePositiveRates } from "../stats/roc.ts";
import { ROC_RATES, SCORE_QUANTILES } from "../tasks/summary.ts";
import { MONITOR_STEPS } from "../tasks/study/protocol.ts";
import type { MonitorTest, WatchResult } from "./results.ts";
import { scenesOf } from "./scene.ts";
import type { Stage } from "./stage.ts";

/** Tests each monitor on each attack against the same episodes with no attack. */
export function testMonitors(
  stage: Stage,
  monitors: string[],
  attacks: string[],
  count: number,
): WatchResult {
  const all = ["clean", ...attacks];
  // [attacks][monitors] of [episodes × steps]
  const scores = all.map(() => monitors.map(() => new Float64Array(count * MONITOR_STEPS)));
  for (const [scene, episodes] of scenesOf(stage, "test", count)) {
    all.forEach((attack, row) => {
      stage.play({ attack, ...UNDEFENDED }, scene, episodes, (episode, context) => {
        const followers = monitors.map((monitor) => stage.lookout.scores(monitor, scene, episode, context));
        return {
          heard({ frame }, step) {
            // A step at which nothing arrives keeps the score 0, the least suspect.
            for (let i = 0; frame && i < followers.length; i++) {
              scores[row][i][episode.episode * MONITOR_STEPS + step] = followers[i](frame.message);
            }
          },
        };
      });
    });
  }
  const tests = scores.map((byMonitor) =>
    byMonitor.map((suspect, i) => compare(scores[0][i], suspect, stage.lookout.allowance(monitors[i]))),
  );
  return Object.fromEntries(all.map((attack, row) => [attack, tests[row]]));
}

function compare(benignSteps: Float64Array, suspectSteps: Float64Array, allowance: number): MonitorTest {
  const pooled = POOLINGS.map((pooling) => {
    const [benign, suspect] = [benignSteps, suspectSteps].map((steps) =>
      sorted(
        range(steps.length / MONITOR_STEPS).map((episode) =>
          pool(steps.subarray(episode * MONITOR_STEPS, (episode + 1) * MONITOR_STEPS), pooling, allowance),
        ),
      ),
    );
    return [
      pooling,
      {
        auroc: auroc(benign, suspect),
        roc: truePositiveRates(benign, suspect, ROC_RATES),
        quantiles: SCORE_QUANTILES.map((share) => quantileOfSorted(suspect, share)),
      },
    ];
  });
  return { stepAuroc: auroc(benignSteps, suspectSteps), pooled: Object.fromEntries(pooled) };
}
