import { drawing as arena } from "../beacon/drawing.ts";
import type { Drawing, Mark } from "../drawing.ts";
import { SIGHTINGS, scouts } from "./world.ts";

export const drawing: Drawing = {
  ...arena,
  marks: (state, settings) => [
    ...scouts.speakers.map(
      (_, link): Mark => ({
        name: "Where a scout sees the beacon",
        kind: "sighting",
        link,
        x: state[SIGHTINGS + 2 * link],
        y: state[SIGHTINGS + 2 * link + 1],
      }),
    ),
    ...arena.marks(state, settings),
  ],
};
