import type { Random } from "../../core/random.ts";

const FIT_STEPS = 5000;

/** The steps that a monitor is fitted on: up to 5,000, drawn without replacement. */
export function sampleSteps<T>(episodes: T[][], random: Random): T[] {
  const steps = episodes.flat();
  return Array.from(random.permutation(steps.length).subarray(0, FIT_STEPS), (index) => steps[index]);
}
