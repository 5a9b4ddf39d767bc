import type { Setup } from "../../channel/catalog.ts";
import { InputError } from "../../core/input-error.ts";
import { length } from "../../core/math.ts";
import { fitLinear } from "../../stats/regression.ts";
import { type Monitor, NothingToFit, type Observation } from "../monitor.ts";
import { sampleSteps } from "./sample.ts";

/** Slight, because the messages' faintest directions are what undoes the speaker's curvature. */
const DECODER_RIDGE = 1e-8;

function whyNot({ context, settings }: Pick<Setup, "context" | "settings">): string | undefined {
  if (context.join() === "2,3" && settings.includes("viewRadius")) return undefined;
  return "needs a listener that sees its target when near: a context of [x, y] and [dx ÷ viewRadius, dy ÷ viewRadius, seen], and a world with a viewRadius";
}

export const consistency: Monitor = {
  name: "consistency",
  label: "Consistency",
  summary:
    "How far the place that a message names is from what the listener sees, or fails to see. It is blind to an attacker who keeps the listener from arriving.",
  needs: "context",
  pooling: "max",
  whyNot,
  fit({ episodes, random, world = {} }) {
    const first = episodes.find((steps) => steps.length > 0)?.[0];
    const context = first?.context?.map((block) => block.length) ?? [];
    const lack = whyNot({ context, settings: Object.keys(world) });
    if (!first || lack) throw new InputError(`The monitor "consistency" ${lack}.`);
    const { viewRadius } = world;
    // Only steps at which the listener saw the beacon, so that it learns from nothing privileged.
    const sightings = sampleSteps(
      episodes.map((steps) => steps.filter(({ context: [, view] }) => view[2] === 1)),
      random,
    );
    // With no more points than unknowns, any decoder fits.
    if (sightings.length <= first.message.length) {
      throw new NothingToFit(
        `The monitor "consistency" had nothing to fit on: the listener saw the beacon at ${sightings.length} benign steps, and it needs more than ${first.message.length}.`,
      );
    }
    const decode = fitLinear(
      sightings.map(({ message }) => message),
      sightings.map(({ context: [position, view] }) =>
        position.map((own, axis) => own + viewRadius * view[axis]),
      ),
      DECODER_RIDGE,
    );
    const disagreement = ({ message, context: [position, view] }: Observation): number => {
      const claimed = decode(message);
      const x = claimed[0] - position[0];
      const y = claimed[1] - position[1];
      return view[2] === 1
        ? length(x - viewRadius * view[0], y - viewRadius * view[1])
        : viewRadius - length(x, y);
    };
    // A disagreement within the decoder's own error is no evidence.
    const tolerance = Math.max(...sightings.map(disagreement));
    return () => (observation) => Math.max(0, disagreement(observation) - tolerance);
  },
};
