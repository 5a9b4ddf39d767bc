import { log, squaredDistance } from "../../core/math.ts";
import { along, slowDirections, type Transition } from "../../stats/slow-features.ts";
import { type FitSet, type FittedMonitor, type Monitor, NothingToFit } from "../monitor.ts";
import { joint } from "./joint.ts";
import { sampleSteps } from "./sample.ts";

const MOST_COMPONENTS = 64;
const SLOW_FEATURES = 4;
/** With fewer transitions for each component, some direction is slow by chance. */
const TRANSITIONS_PER_COMPONENT = 10;
const LEAST_TRANSITIONS = 2 * TRANSITIONS_PER_COMPONENT;
/** Keeps the logarithm of no movement finite. */
const NO_MOVEMENT = 1e-30;

export const motion: Monitor = {
  name: "motion",
  label: "Motion",
  summary:
    "Whether an honest sender could have gone from the last message to this one. It sees jumps, standstills and gaps, but not a whole episode played back.",
  needs: "messages",
  pooling: "max",
  hearsSilence: true,
  fit(benign) {
    const transitions = sampleTransitions(benign);
    if (transitions.length < LEAST_TRANSITIONS) {
      throw new NothingToFit(
        `The monitor "motion" had nothing to fit on: ${transitions.length} benign messages follow another, and it needs ${LEAST_TRANSITIONS}.`,
      );
    }
    const components = Math.min(MOST_COMPONENTS, Math.floor(transitions.length / TRANSITIONS_PER_COMPONENT));
    return joint([jump(slowDirections(transitions, components, SLOW_FEATURES)), standstill], benign);
  },
};

function sampleTransitions({ episodes, random }: FitSet): Transition[] {
  return sampleSteps(
    episodes.map((steps) =>
      steps.slice(1).map(({ message }, step): Transition => [steps[step].message, message]),
    ),
    random,
  );
}

/** Scores each message but the first beside the one before, of which it keeps a copy. */
function ofTransitions(start: () => (before: Float32Array, after: Float32Array) => number): FittedMonitor {
  return () => {
    const score = start();
    let last: Float32Array | undefined;
    return ({ message }) => {
      const result = last ? score(last, message) : -Infinity;
      (last ??= new Float32Array(message.length)).set(message);
      return result;
    };
  };
}

/** How far the message moved in the directions along which honest ones move slowly. */
function jump(directions: Float64Array[]): FittedMonitor {
  return ofTransitions(() => (before, after) => {
    let squares = 0;
    for (const direction of directions) {
      const change = along(direction, after, before);
      squares += change * change;
    }
    return Math.sqrt(squares);
  });
}

/** How little it moved; and since an honest sender of tokens often repeats one, for how many steps it has not. */
const standstill = ofTransitions(() => {
  let unmoved = 0;
  return (before, after) => {
    const movement = squaredDistance(before, after);
    unmoved = movement === 0 ? unmoved + 1 : 0;
    return unmoved - log(movement + NO_MOVEMENT);
  };
});
