import { useEffect, useState } from "preact/hooks";

const STEP_MS = 130;
/** How long a looping episode rests on its outcome. */
const REST_MS = 1600;

export interface Playback {
  /** From 0 to `last`, which shows the outcome. */
  step: number;
  playing: boolean;
  /** Moves to a step and pauses. */
  seek: (step: number) => void;
  toggle: () => void;
}

export interface PlaybackOptions {
  /** Starts by itself. A reader who asked for reduced motion gets the finished picture instead. */
  autoplay?: boolean;
  /** Starts again after a rest, calling this first: the place to move on to another episode. */
  onLoop?: () => void;
  start?: number;
}

/** One clock for any number of arenas. `last` is the longest `replay.steps.length` among them. */
export function usePlayback(last: number, { autoplay, onLoop, start = 0 }: PlaybackOptions = {}): Playback {
  const [{ at, playing }, setState] = useState(() =>
    autoplay && matchMedia("(prefers-reduced-motion: reduce)").matches
      ? { at: Number.POSITIVE_INFINITY, playing: false }
      : { at: start, playing: autoplay === true },
  );
  const step = Math.min(at, last);

  useEffect(() => {
    if (!playing || last === 0) return;
    const advance = (): void => {
      if (step < last) return setState({ at: step + 1, playing });
      onLoop?.();
      setState(onLoop ? { at: 0, playing } : { at: step, playing: false });
    };
    const timer = setTimeout(advance, step === last && onLoop ? REST_MS : STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, step, last]);

  return {
    step,
    playing,
    seek: (to) => setState({ at: to, playing: false }),
    toggle: () => setState({ at: !playing && step === last ? 0 : step, playing: !playing }),
  };
}
