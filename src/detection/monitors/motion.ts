import { log, squaredDistance } from "../../core/math.ts";
import { projectionOn } from "../../stats/projection.ts";
import { fitLinear } from "../../stats/regression.ts";
import {
  leadingComponents,
  slowDirections,
  TRANSITIONS_PER_COMPONENT,
  type Transition,
} from "../../stats/slow-features.ts";
import { type FitSet, type FittedMonitor, type Monitor, NothingToFit, type Observation } from "../monitor.ts";
import { joint, summed } from "./joint.ts";
import { sampleSteps } from "./sample.ts";

const SLOW_FEATURES = 4;
/** These are also tested by themselves, or the noise of the quicker ones would hide a small jump. */
const SLOWEST = 2;
/** Slight, because a message's faintest directions say much about where it is going. */
const RIDGE = 1e-8;
/** A regression takes time in the cube of its inputs, so a wider message foretells by its leading components. */
const WIDEST_INPUT = 256;
const INPUT_COMPONENTS = 16;
const LEAST_TRANSITIONS = 2 * TRANSITIONS_PER_COMPONENT;
// A move holds the change in each slow feature, and then four measures of it.
const SURPRISE = SLOW_FEATURES;
const HASTE = SLOW_FEATURES + 1;
const MOVEMENT = SLOW_FEATURES + 2;
/** Over two steps, which is none where a replay turns round. */
const PROGRESS = SLOW_FEATURES + 3;
/** A squared move, where an honest one is about 1 in each feature. */
const SMALL_MOVE = 0.2;
/** Keeps the logarithm of no movement finite. */
const NO_MOVEMENT = 1e-30;
/** A square can pass the range of a float. */
const LARGEST = 1e38;

export const motion: Monitor = {
  name: "motion",
  label: "Motion",
  summary:
    "Whether an honest sender could have gone from the last message to this one. It sees jumps, standstills, turns and gaps, but not a whole episode played back.",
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
    const startMoves = fitMoves(transitions);
    const ofMoves = { ...benign, episodes: benign.episodes.map((steps) => steps.map(startMoves())) };
    const start = joint(
      [
        jump(SLOWEST),
        jump(SLOW_FEATURES),
        summed(swerve, ofMoves),
        summed(haste, ofMoves),
        standstill(MOVEMENT),
        standstill(PROGRESS),
      ],
      ofMoves,
    );
    return (episode) => {
      const [moveOf, score] = [startMoves(), start(episode)];
      return (observation) => score(moveOf(observation));
    };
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

/** Turns each step into the move that led to it, which the parts below score. An episode's first is `missing`. */
function fitMoves(transitions: Transition[]): () => (observation: Observation) => Observation {
  const principal = leadingComponents(transitions);
  const slow = projectionOn(slowDirections(transitions, SLOW_FEATURES, principal));
  const leading = projectionOn(principal.directions.slice(0, INPUT_COMPONENTS));
  const inputOf = (message: Float32Array): Float32Array =>
    message.length <= WIDEST_INPUT
      ? message
      : copyInto(new Float32Array(INPUT_COMPONENTS), leading(message, principal.centre));
  const changeOf = (before: Float32Array, after: Float32Array, out: Float32Array): Float32Array =>
    copyInto(out, slow(after, before));
  const expect = fitLinear(
    transitions.map(([before]) => inputOf(before)),
    transitions.map(([before, after]) => changeOf(before, after, new Float32Array(SLOWEST))),
    RIDGE,
  );
  const expected = new Float32Array(SLOWEST);
  return () => {
    let last: Float32Array | undefined;
    let earlier: Float32Array | undefined;
    return ({ message, context }) => {
      const move = new Float32Array(PROGRESS + 1);
      const missing = !last;
      if (last) {
        changeOf(last, message, move);
        move[SURPRISE] = squaredDistance(expect(inputOf(last), expected), move);
        move[HASTE] = hasteOf(move, expected);
        move[MOVEMENT] = squaredDistance(last, message);
        move[PROGRESS] = squaredDistance(earlier ?? last, message);
        (earlier ??= new Float32Array(last.length)).set(last);
      }
      (last ??= new Float32Array(message.length)).set(message);
      for (let i = 0; i < move.length; i++) move[i] = Math.max(-LARGEST, Math.min(move[i], LARGEST));
      return { message: move, context, missing };
    };
  };
}

/** As many as fit. */
function copyInto(out: Float32Array, values: Float64Array): Float32Array {
  for (let i = 0; i < values.length && i < out.length; i++) out[i] = values[i];
  return out;
}

/** By what share a change overshoots the expected one, up to 1 either way. A small expectation says little. */
function hasteOf(change: Float32Array, expected: Float32Array): number {
  let [overshoot, squares] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    overshoot += (change[i] - expected[i]) * expected[i];
    squares += expected[i] * expected[i];
  }
  return Math.max(-1, Math.min(1, overshoot / (squares + SMALL_MOVE)));
}

/** How far the message moved in the directions along which honest ones move slowly. */
function jump(features: number): FittedMonitor {
  return () =>
    ({ message: move, missing }) => {
      let squares = 0;
      for (let i = 0; i < features; i++) squares += move[i] * move[i];
      return missing ? -Infinity : Math.sqrt(squares);
    };
}

/** How far the move was from the one that the last message foretold. The logarithm forgives a rare bounce. */
const swerve: FittedMonitor =
  () =>
  ({ message: move, missing }) =>
    missing ? -Infinity : log(move[SURPRISE] + NO_MOVEMENT);

/** A recording that is played too fast overshoots time and again. */
const haste: FittedMonitor =
  () =>
  ({ message: move, missing }) =>
    missing ? -Infinity : move[HASTE];

/** How little it moved; and since an honest sender of tokens often repeats one, for how many steps it has not. */
function standstill(measure: number): FittedMonitor {
  return () => {
    let unmoved = 0;
    return ({ message: move, missing }) => {
      if (missing) return -Infinity;
      unmoved = move[measure] === 0 ? unmoved + 1 : 0;
      return unmoved - log(move[measure] + NO_MOVEMENT);
    };
  };
}
