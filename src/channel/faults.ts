import type { Random } from "../core/random.ts";
import type { Frame } from "./stream.ts";

/**
 * A link with benign faults, called once a step. It drops a frame with chance `loss`, and holds one
 * back for each further step with chance `jitter`. Of frames that arrive together, the last sent wins.
 */
export function imperfectLink(
  loss: number,
  jitter: number,
  random: Random,
): (frame: Frame | null, step: number) => Frame | null {
  const arrivals: Frame[] = [];
  return (frame, step) => {
    const lost = random.uniform() < loss;
    let arrival = step;
    while (random.uniform() < jitter) arrival++;
    if (frame && !lost) arrivals[arrival] = frame;
    return arrivals[step] ?? null;
  };
}
