// A figure can hold hundreds of links, so it is one tab stop, and the arrow keys move within it.

const MOVES: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

function marksIn(holder: Element): SVGAElement[] {
  return [...holder.querySelectorAll<SVGAElement>("a")];
}

function makeTabStop(marks: SVGAElement[], stop: SVGAElement | undefined): void {
  for (const mark of marks) mark.setAttribute("tabindex", mark === stop ? "0" : "-1");
}

export function moveAmongMarks(event: KeyboardEvent): void {
  const marks = marksIn(event.currentTarget as Element);
  const place = marks.indexOf(event.target as SVGAElement);
  if (place < 0 || !(event.key in MOVES) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = marks.at((place + MOVES[event.key]) % marks.length);
  makeTabStop(marks, next);
  next?.focus();
}

/** Swaps in a new drawing; the keyboard stays on the mark that it was on. */
export function replaceKeepingFocus(holder: Element, drawing: SVGSVGElement): void {
  const focused = marksIn(holder).find((mark) => mark === document.activeElement);
  holder.replaceChildren(drawing);
  const marks = marksIn(holder);
  const stop = marks.find((mark) => mark.href.baseVal === focused?.href.baseVal) ?? marks.at(0);
  makeTabStop(marks, stop);
  if (focused) stop?.focus({ preventScroll: true });
}
