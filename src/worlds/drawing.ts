import type { Settings } from "./world.ts";

/** One thing in the unit square, whose y points up. */
export interface Mark {
  /** Its words in the legend. Like marks share them. */
  name: string;
  /**
   * A `target` is what the speakers describe, and a `sighting` is where one of them sees it. The page draws
   * trails behind listeners and targets, and a ghost of whichever of the two a replayed message was about.
   */
  kind: "listener" | "target" | "sighting" | "landmark";
  x: number;
  y: number;
  /** The one link, from 0, that describes this sighting or target, or that this listener hears. */
  link?: number;
  /** What a speaker sees of it, where that is not its place. */
  words?: string;
  /** A circle around it, such as a range of view. */
  ring?: { name: string; radius: number };
}

/** How a world looks. The page finds it as the export `drawing` of `src/worlds/NAME/drawing.ts`. */
export interface Drawing {
  /** The same marks in the same order for every state, so that each can be followed. */
  marks: (state: Float64Array, settings: Settings) => Mark[];
  /** In the order of their numbers. An `arrow` is x and y, each −1, 0 or 1. */
  actions?: readonly { name: string; arrow?: readonly [number, number] }[];
  /** How an episode ends, before "in 12 steps". */
  outcomes?: { success: string; failure: string };
}
