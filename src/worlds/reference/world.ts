import { tokens } from "../../channel/spaces.ts";
import { length } from "../../core/math.ts";
import type { World } from "../world.ts";

// `simple_reference_v3` of the Farama Foundation's MPE2 (MIT licence), after Lowe et al. (2017), written from its behaviour.

export const COLOURS = ["red", "green", "blue"];

/**
 * The state. Pairs go by link, so each begins with the listener of link 0: [2, xy] positions and velocities,
 * [3, xy] landmarks, the landmark that each listener must reach, and the steps played.
 */
export const [POSITIONS, VELOCITIES, LANDMARKS, GOALS, CLOCK] = [0, 4, 8, 14, 16];

const [TIME_STEP, DAMPING, FORCE] = [0.1, 0.25, 5];
/** In MPE2's order: none, left, right, down, up. */
export const PUSHES = [
  [0, 0],
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
] as const;
/** Velocity, where the landmarks lie from here, and the colour of the other agent's goal. */
const OWN = 11;

function offsetToGoal(state: Float64Array, link: number, axis: number): number {
  return state[LANDMARKS + 2 * state[GOALS + link] + axis] - state[POSITIONS + 2 * link + axis];
}

export function distanceToGoal(state: Float64Array, link: number): number {
  return length(offsetToGoal(state, link, 0), offsetToGoal(state, link, 1));
}

export const reference: World<"reference"> = {
  name: "reference",
  label: "Reference",
  summary: "Two agents each know which landmark the other must reach, and say one of ten words. From MPE2.",
  goal: "reach both goals",
  settings: {
    maxSteps: { label: "Steps in an episode", protocol: 25, min: 1, max: 200, whole: true },
    goalRadius: { label: "Distance that counts as there", protocol: 0.2, min: 0, max: 2 },
  },
  speakers: ["Agent 2", "Agent 1"],
  listeners: ["Agent 1", "Agent 2"],
  message: tokens([
    "alfa",
    "bravo",
    "charlie",
    "delta",
    "echo",
    "foxtrot",
    "golf",
    "hotel",
    "india",
    "juliett",
  ]),
  delayed: true,
  speakersIgnoreListener: true,
  sizes: {
    state: CLOCK + 1,
    speaker: 3,
    listener: [2, 6, 3],
    critic: 2 * OWN + 7,
    actions: 5,
    hidden: [64, 64],
  },
  criticSeesLinks: true,
  algorithm: "ppo",
  trainer: {
    updates: 300,
    environments: 256,
    horizon: 25,
    discount: 0.9,
    gaeLambda: 0.8,
    learningRate: 3e-3,
  },
  rewardScale: 0.1,
  shipped: { folder: "teams/reference", count: 10, training: ["blackout"] },

  reset(state, _, random) {
    state.fill(0);
    for (let link = 0; link < 2; link++) state[GOALS + link] = random.below(3);
    for (let i = 0; i < 4; i++) state[POSITIONS + i] = 2 * random.uniform() - 1;
    for (let i = 0; i < 6; i++) state[LANDMARKS + i] = 2 * random.uniform() - 1;
  },

  observe(state, { maxSteps }, { speakers, listener, critic }) {
    for (let link = 0; link < 2; link++) {
      const own = OWN * link;
      for (let axis = 0; axis < 2; axis++) {
        listener[own + axis] = state[VELOCITIES + 2 * link + axis];
        for (let i = axis; i < 6; i += 2)
          listener[own + 2 + i] = state[LANDMARKS + i] - state[POSITIONS + 2 * link + axis];
        critic[2 * OWN + 2 * link + axis] = offsetToGoal(state, link, axis);
      }
      for (let channel = 0; channel < 3; channel++) {
        const colour = channel === state[GOALS + link] ? 0.75 : 0.25;
        speakers[3 * link + channel] = 4 * colour - 1;
        // This link's speaker is the other link's listener.
        listener[OWN * (1 - link) + 8 + channel] = colour;
      }
    }
    for (let i = 0; i < 2 * OWN; i++) critic[i] = listener[i];
    critic[2 * OWN + 4] = state[CLOCK] / maxSteps;
    critic[2 * OWN + 5] = critic[2 * OWN + 6] = 1;
  },

  step(state, action, { maxSteps, goalRadius }) {
    for (let link = 0; link < 2; link++) {
      const push = PUSHES[link === 0 ? action % 5 : Math.floor(action / 5)];
      // As in MPE2, an agent moves before it is pushed, so an action shows in its position a step later.
      for (let axis = 0, at = 2 * link; axis < 2; axis++, at++) {
        state[POSITIONS + at] += state[VELOCITIES + at] * TIME_STEP;
        state[VELOCITIES + at] = state[VELOCITIES + at] * (1 - DAMPING) + FORCE * push[axis] * TIME_STEP;
      }
    }
    const [first, second] = [distanceToGoal(state, 0), distanceToGoal(state, 1)];
    const final = ++state[CLOCK] === maxSteps;
    // The mean of MPE2's two rewards. It has no success: that is ours.
    return { reward: -(first + second) / 2, success: final && Math.max(first, second) <= goalRadius, final };
  },

  truth: (state) =>
    [0, 1].flatMap((link) => COLOURS.map((_, landmark) => Number(landmark === state[GOALS + link]))),
};
