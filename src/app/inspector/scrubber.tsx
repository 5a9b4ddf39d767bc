import "./scrubber.css";
import type { JSX } from "preact";
import type { Playback } from "./playback.ts";

export function Scrubber({ playback, last }: { playback: Playback; last: number }): JSX.Element {
  const { step, playing, seek, toggle } = playback;
  const moment = step < last ? `Step ${step}` : "End";
  return (
    <div class="scrubber">
      <button type="button" onClick={toggle}>
        {playing ? "Pause" : "Play"}
      </button>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={moment}
        min={0}
        max={last}
        value={step}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span>{moment}</span>
    </div>
  );
}
