// A browser restores the scroll position as soon as the address changes, when a view has yet to load and grow.
import { recall, remember } from "./tab-storage.ts";

/** How far down each entry of the history was left, by the id in its state. */
const offsets = recall<number, number>("offsets");
let shown: number | undefined;
let restoring = new AbortController();
/** The position that is being restored, until the reader scrolls by themselves. */
let wanted = 0;

/** A view that is still filling in may be too short for the reader's place, which must not get lost. */
const position = (): number => Math.max(wanted, scrollY);

addEventListener("pagehide", () => {
  if (shown !== undefined) remember("offsets", offsets.set(shown, position()));
});

/** Call it when the address has changed, while the old view still stands. */
export function noteScroll(): void {
  history.scrollRestoration = "manual";
  if (shown !== undefined) offsets.set(shown, position());
  if (history.state === null) history.replaceState({ entry: Math.random() }, "");
  shown = history.state.entry;
}

/** A new entry starts at the top. One that is returned to gets its old position, once it is long enough. */
export function restoreScroll(): void {
  restoring.abort();
  const ended = (restoring = new AbortController());
  const top = offsets.get(history.state?.entry) ?? 0;
  scrollTo(0, top);
  if (top === 0) return;
  wanted = top;
  const growth = new ResizeObserver(() => scrollTo(0, top));
  growth.observe(document.body);
  // Or the browser would follow whatever shifts as the view fills in.
  document.body.style.overflowAnchor = "none";
  ended.signal.onabort = () => {
    wanted = 0;
    growth.disconnect();
    document.body.style.overflowAnchor = "";
  };
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => ended.abort(), { signal: ended.signal, passive: true });
  }
}
