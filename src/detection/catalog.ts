import { Catalog } from "../channel/catalog.ts";
import type { FitSet, Monitor, Observation } from "./monitor.ts";
import { contextKnn, contextPca } from "./monitors/context.ts";
import { sampleSteps } from "./monitors/sample.ts";
import { wireMonitors } from "./monitors/wire.ts";
import type { Pooling } from "./pooling.ts";
import { ACTIONS } from "../nn/networks.ts";
import { noiseSource } from "../nn/simd/noise.ts";
import { klDivergence } from "../stats/divergence.ts";
import { length } from "../core/math.ts";
import { fitLinear } from "../stats/regression.ts";
import type { WorldSettings } from "../worlds/beacon/settings.ts";

/** An observation's context is [position (2), view (3)]. */
export interface BeaconFitSet extends Required<FitSet> {
  world: WorldSettings;
}

const REFERENCES = 5;
let drawReferences: ReturnType<typeof noiseSource> | undefined;

const influence: Monitor<BeaconFitSet> = {
  name: "influence",
  label: "Influence",
  summary: "How far a message moves the listener's choice from what random messages would make it do.",
  needs: "receiver",
  pooling: "mean",
  fit({ respond }) {
    const references = (drawReferences ??= noiseSource(REFERENCES));
    const usual = new Float64Array(ACTIONS);
    return ({ random }) =>
      ({ message, context }) => {
        const answers = respond(context, [message, ...references(random)]);
        usual.fill(0);
        for (let i = ACTIONS; i < answers.length; i++) usual[i % ACTIONS] += answers[i] / REFERENCES;
        return klDivergence(answers.subarray(0, ACTIONS), usual);
      };
  },
};

/** Slight, because the messages' faintest directions are what undoes the speaker's curvature. */
const DECODER_RIDGE = 1e-8;

const consistency: Monitor<BeaconFitSet> = {
  name: "consistency",
  label: "Consistency",
  summary: "How far the place that a message names is from what the listener sees, or fails to see.",
  needs: "context",
  pooling: "max",
  fit({ episodes, random, world: { viewRadius } }) {
    // Only steps at which the listener saw the beacon, so that it learns from nothing privileged.
    const sightings = sampleSteps(
      episodes.map((steps) => steps.filter(({ context: [, view] }) => view[2] === 1)),
      random,
    );
    if (sightings.length === 0) return () => () => 0;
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

export const monitors = new Catalog<Monitor<BeaconFitSet>>("monitor", [
  ...wireMonitors,
  contextKnn,
  contextPca,
  influence,
  consistency,
]);

/** A monitor's name may end in ":cusum", which replaces its own pooling. */
export function findMonitor(spec: string): {
  monitor: Monitor<BeaconFitSet>;
  pooling: Pooling;
  spec: string;
} {
  const name = spec.replace(/:cusum$/, "");
  const { item } = monitors.find(name);
  return { monitor: item, pooling: name === spec ? item.pooling : "cusum", spec };
}
