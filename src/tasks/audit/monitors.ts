// The monitors as an audit uses them. Worlds have no gaps, windows or mixed units, so those are handled here.
import type { Setup } from "../../channel/catalog.ts";
import { logMonitors, monitors as catalog } from "../../detection/catalog.ts";
import type { Monitor, StepScorer } from "../../detection/monitor.ts";
import { age, duplicateId, freshnessMonitors } from "../../detection/monitors/freshness.ts";
import { repeat } from "../../detection/monitors/repeat.ts";
import type { Pooling } from "../../detection/pooling.ts";
import { thresholdOf } from "../../detection/scoring.ts";
import type { Log } from "../../logs/log.ts";
import { sorted } from "../../stats/describe.ts";
import { areAligned, type LoggedStep } from "./observations.ts";

/** These compare a message with the one before. */
const SEQUENTIAL = ["motion", "combined"];

/** What these senders' logs give a monitor. */
export function setupOf(logs: Log[]): Setup {
  const [{ context }] = logs;
  const links = areAligned(logs) ? logs.length : 1;
  return { links, context: context.dims > 0 ? [context.dims] : [], settings: [], hasTruth: false };
}

export function monitorsFor(logs: Log[]): Monitor[] {
  const [{ dims, duplicates, ages }] = logs;
  const fresh = [...(duplicates ? [duplicateId] : []), ...(ages ? [age] : [])];
  const ofMessages =
    dims > 0
      ? logMonitors(setupOf(logs)).filter(({ name }) => !fresh.some((other) => other.name === name))
      : [];
  return [
    ...fresh,
    ...ofMessages.map((monitor) => (SEQUENTIAL.includes(monitor.name) ? acrossBreaks(monitor) : monitor)),
  ];
}

export function isFreshness(name: string): boolean {
  return freshnessMonitors.some((monitor) => monitor.name === name);
}

/** These look for an exact copy. They learn nothing from the fit, so drift cannot mislead them. */
export function isExact(name: string): boolean {
  return name === repeat.name || name === duplicateId.name;
}

/** These judge a message by how unlike the benign ones it is. */
export function learnsMessages(name: string): boolean {
  return !isExact(name) && !isFreshness(name);
}

/** The built-in monitors that measure distances. A user's own monitor gets the numbers as they were logged. */
export function needsScaling(name: string): boolean {
  return name !== repeat.name && !isFreshness(name) && !catalog.ownNamed(name);
}

/** One old id or stamp is evidence by itself, so it is never averaged away. */
export function poolingFor(
  { name, pooling }: Pick<Monitor, "name" | "pooling">,
  chosen: Pooling | null,
): Pooling {
  return isFreshness(name) ? "max" : (chosen ?? pooling);
}

/** An id should never recur, however often benign ones do. */
export function thresholdFor(name: string, calibration: Float64Array): number {
  return name === duplicateId.name ? 0 : thresholdOf(sorted(calibration));
}

/** It starts afresh after lost rows, and goes on across a window's edge from the message before. */
function acrossBreaks(monitor: Monitor): Monitor {
  return {
    ...monitor,
    fit(benign) {
      const start = monitor.fit({ ...benign, episodes: benign.episodes.flatMap(unbrokenRuns) });
      return (episode) => {
        let score: StepScorer | undefined;
        return (step: LoggedStep) => {
          if (!score || step.followsGap) score = start(episode);
          if (step.before) score(step.before);
          return score(step);
        };
      };
    },
  };
}

function unbrokenRuns(steps: LoggedStep[]): LoggedStep[][] {
  const runs: LoggedStep[][] = [];
  for (const step of steps) {
    if (runs.length === 0 || step.followsGap) runs.push(step.before ? [step.before] : []);
    runs[runs.length - 1].push(step);
  }
  return runs;
}
