import type { Drawing } from "../drawing.ts";
import { BEACON, LISTENER } from "./arena.ts";

export const drawing: Drawing = {
  marks: (state, { catchRadius, viewRadius }) => [
    {
      name: "Beacon",
      kind: "target",
      x: state[BEACON],
      y: state[BEACON + 1],
      ring: { name: "Catch radius", radius: catchRadius },
    },
    {
      name: "Listener",
      kind: "listener",
      x: state[LISTENER],
      y: state[LISTENER + 1],
      ring: { name: "Listener’s view", radius: viewRadius },
    },
  ],
  actions: [
    { name: "right", arrow: [1, 0] },
    { name: "up right", arrow: [1, 1] },
    { name: "up", arrow: [0, 1] },
    { name: "up left", arrow: [-1, 1] },
    { name: "left", arrow: [-1, 0] },
    { name: "down left", arrow: [-1, -1] },
    { name: "down", arrow: [0, -1] },
    { name: "down right", arrow: [1, -1] },
    { name: "stay", arrow: [0, 0] },
  ],
  outcomes: { success: "Caught", failure: "Not caught" },
};
