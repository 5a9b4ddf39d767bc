import type { Setup } from "../../channel/catalog.ts";
import { type FitSet, type FittedMonitor, type Monitor, NothingToFit } from "../monitor.ts";
import { agreement } from "./agreement.ts";
import { consistency } from "./consistency.ts";
import { joint, summed } from "./joint.ts";
import { motion } from "./motion.ts";
import { residual } from "./residual.ts";

/** `repeat` is not among them: it needs a memory of every episode, and the least noise defeats it. */
const PARTS: { monitor: Monitor; isSummed: boolean }[] = [
  { monitor: motion, isSummed: false },
  { monitor: consistency, isSummed: false },
  // One step of these two is noisy evidence.
  { monitor: residual, isSummed: true },
  { monitor: agreement, isSummed: true },
];

export const combined: Monitor = {
  name: "combined",
  label: "Combined",
  summary: "Motion, consistency, residual and agreement, as far as each applies, under one false-alarm rate.",
  needs: "messages",
  pooling: "max",
  hearsSilence: true,
  fit(benign) {
    const setup = setupOf(benign);
    const parts = PARTS.filter(({ monitor }) => !monitor.whyNot?.(setup)).flatMap(({ monitor, isSummed }) => {
      try {
        const fitted = monitor.fit(benign);
        const part = isSummed ? summed(fitted, benign) : fitted;
        return monitor.hearsSilence ? part : deafToSilence(part);
      } catch (error) {
        if (error instanceof NothingToFit) return [];
        throw error;
      }
    });
    if (parts.length === 0) {
      throw new NothingToFit('The monitor "combined" had nothing to fit on: the benign steps are too few.');
    }
    return joint(parts, benign);
  },
};

function setupOf({ episodes, world = {} }: FitSet): Setup {
  const steps = episodes.flat();
  return {
    links: 1 + steps.reduce((most, { peers = [] }) => Math.max(most, peers.length), 0),
    context: steps[0]?.context?.map((block) => block.length) ?? [],
    settings: Object.keys(world),
    hasTruth: false,
  };
}

function deafToSilence(start: FittedMonitor): FittedMonitor {
  return (episode) => {
    const score = start(episode);
    return (observation) => (observation.missing ? -Infinity : score(observation));
  };
}
