// Browsers cap an element's height (Firefox near 17 million pixels), so a long list scrolls a shorter
// track. A small move (wheel, finger, key) shifts the rows by as many pixels, which keeps every row
// within reach; a large one (the scrollbar's thumb) goes to the proportional place.

export const MAX_TRACK = 8_000_000;
const SMALL_MOVE = 2000;

/** In pixels: `top` along the track, `offset` along the rows. */
export interface Position {
  top: number;
  offset: number;
}

/** The largest `top` and `offset`. */
export function limitsOf(contentHeight: number, viewHeight: number): Position {
  return {
    top: Math.max(0, Math.min(contentHeight, MAX_TRACK) - viewHeight),
    offset: Math.max(0, contentHeight - viewHeight),
  };
}

/** Where the rows stand once the track has been scrolled to `top`. */
export function afterScroll(from: Position, top: number, limits: Position): Position {
  if (top === from.top) return from;
  if (top >= limits.top - 1) return { top, offset: limits.offset };
  const move = top - from.top;
  const offset =
    Math.abs(move) <= SMALL_MOVE && top > 0 ? from.offset + move : (top * limits.offset) / limits.top;
  return { top, offset: Math.min(Math.max(offset, 0), limits.offset) };
}

/** The `top` that goes with moving the rows to `offset`. */
export function topFor(from: Position, offset: number, limits: Position): number {
  const move = offset - from.offset;
  const near = from.top + move;
  if (Math.abs(move) <= SMALL_MOVE && near > 0 && near < limits.top) return near;
  return limits.offset === 0 ? 0 : (offset * limits.top) / limits.offset;
}
