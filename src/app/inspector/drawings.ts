import type { PlaybackStep } from "../../tasks/closed-loop/playback.ts";
import type { Drawing, Mark } from "../../worlds/drawing.ts";
import type { Settings } from "../../worlds/world.ts";

const DRAWINGS = import.meta.glob<Drawing>("../../worlds/*/drawing.ts", { eager: true, import: "drawing" });

/** A world's folder has its name. */
export function drawingOf(world: string): Drawing | undefined {
  return DRAWINGS[`../../worlds/${world}/drawing.ts`];
}

/** What the speaker on this link describes: its own mark if it has one, and else the target. */
export function subjectOf(marks: Mark[], link: number): Mark | undefined {
  return (
    marks.find((mark) => mark.link === link && mark.kind !== "listener") ??
    marks.find(({ kind }) => kind === "target")
  );
}

/** For each link on which an old or another's message arrived, what that message was about. */
export function ghostsAt(drawing: Drawing, settings: Settings, { state, links }: PlaybackStep): Mark[] {
  const marks = drawing.marks(state, settings);
  return links.flatMap(({ origin }, link) => {
    const then = origin?.state && subjectOf(drawing.marks(origin.state, settings), origin.link);
    // A message that names a thing points to where that thing is now.
    const said = then?.words ? marks.find(({ words }) => words === then.words) : then;
    const seen = subjectOf(marks, link);
    return said && (said.x !== seen?.x || said.y !== seen.y) ? { ...said, link } : [];
  });
}

export function placeWords({ x, y }: Mark): string {
  return `(${x.toFixed(2)}, ${y.toFixed(2)})`;
}
