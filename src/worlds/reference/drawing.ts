import type { Drawing, Mark } from "../drawing.ts";
import { COLOURS, GOALS, LANDMARKS, POSITIONS, PUSHES, reference } from "./world.ts";

/** The plane has no walls. This much of it is shown, and whoever leaves it is drawn at its edge. */
const SPAN = 2.8;

function place(state: Float64Array, at: number): Pick<Mark, "x" | "y"> {
  const [x, y] = [0, 1].map((axis) => Math.min(1, Math.max(0, 0.5 + state[at + axis] / SPAN)));
  return { x, y };
}

const wordsFor = (landmark: number): string => `the ${COLOURS[landmark]} landmark`;

export const drawing: Drawing = {
  marks: (state, { goalRadius }) => [
    ...COLOURS.map(
      (_, landmark): Mark => ({
        name: "Landmark",
        kind: "landmark",
        words: wordsFor(landmark),
        ...place(state, LANDMARKS + 2 * landmark),
      }),
    ),
    ...reference.speakers.map(
      (_, link): Mark => ({
        name: "Goal",
        kind: "target",
        link,
        words: wordsFor(state[GOALS + link]),
        ...place(state, LANDMARKS + 2 * state[GOALS + link]),
        ring: { name: "Near enough at the end", radius: goalRadius / SPAN },
      }),
    ),
    ...reference.speakers.map(
      (_, link): Mark => ({
        name: "The agent who must reach it",
        kind: "listener",
        link,
        ...place(state, POSITIONS + 2 * link),
      }),
    ),
  ],
  actions: ["no push", "left", "right", "down", "up"].map((name, action) => ({
    name,
    arrow: PUSHES[action],
  })),
};
