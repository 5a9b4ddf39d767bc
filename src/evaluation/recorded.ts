import type { Context } from "../channel/link.ts";
import type { Stream } from "../channel/stream.ts";
import type { Episode, EpisodeResult, Relay } from "./system.ts";

/** An episode whose messages are known beforehand, whatever its receiver does: a log's, or a language task's. */
export interface RecordedEpisode extends Episode {
  readonly recorded: Stream[];
}

export function recordedEpisode<Parts extends Omit<RecordedEpisode, "streams">>(
  parts: Parts,
): Parts & RecordedEpisode {
  return Object.assign(parts, { streams: () => parts.recorded.map((stream) => stream.again()) });
}

/** A system's `play` for such episodes. They have no outcome, so an observer takes what was delivered. */
export function playRecorded(
  episodes: RecordedEpisode[],
  relayFor: (index: number) => Relay,
): EpisodeResult[] {
  return episodes.map((episode, index) => {
    const relay = relayFor(index);
    let links = episode.recorded.map((_, link) => link);
    const contexts = links.map((): Context => []);
    let step = 0;
    const goesOn = (link: number): boolean => step < episode.recorded[link].length;
    for (; ; step++) {
      if (!links.every(goesOn)) links = links.filter(goesOn);
      if (links.length === 0) return { success: true, steps: step, return: 0 };
      for (const link of links) relay.live[link].advance();
      relay.deliver(links, contexts);
      relay.heard();
    }
  });
}
