/**
 * Call it when a press starts something. The rest of that gesture, be it a second click or a held Enter, then does
 * nothing, wherever it lands: by then the button may have become Cancel, or have made way for another.
 */
export function ignoreRepeatPresses(): void {
  const ended = new AbortController();
  const options = { capture: true, signal: ended.signal };
  function judge(event: Event, isRepeat: boolean): void {
    if (!isRepeat) return ended.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  addEventListener("click", (event) => judge(event, event.detail > 1), options);
  addEventListener("keydown", (event) => judge(event, event.repeat), options);
}
