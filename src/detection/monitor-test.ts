import { auroc } from "../stats/roc.ts";
import type { Detector, StepScores } from "./detector.ts";
import { POOLINGS, type Pooling } from "./pooling.ts";
import { type ScoreShape, scoreShape } from "./scoring.ts";

export interface PooledTest extends ScoreShape {
  auroc: number | null;
}

export interface MonitorTest {
  stepAuroc: number | null;
  pooled: Record<Pooling, PooledTest>;
}

/** How well a monitor tells attacked episodes from benign ones: step by step, and under each pooling. */
export function testMonitor(detector: Detector, benign: StepScores[], suspect: StepScores[]): MonitorTest {
  const pooled = POOLINGS.map((pooling) => {
    const [usual, attacked] = [benign, suspect].map((episodes) =>
      episodes.map((links) => detector.episodeScore(links, pooling)),
    );
    return [pooling, { auroc: auroc(usual, attacked), ...scoreShape(usual, attacked) }];
  });
  return {
    stepAuroc: auroc(worstAtEachStep(benign), worstAtEachStep(suspect)),
    pooled: Object.fromEntries(pooled),
  };
}

/** A step is as suspect as the most suspect of its links. */
export function worstAtEachStep(episodes: StepScores[]): number[] {
  const worst: number[] = [];
  for (const links of episodes) {
    const start = worst.length;
    for (const steps of links) {
      for (let step = 0; step < steps.length; step++) {
        worst[start + step] = Math.max(worst[start + step] ?? -Infinity, steps[step]);
      }
    }
  }
  return worst;
}
