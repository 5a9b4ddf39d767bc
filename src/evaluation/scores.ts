import type { Condition } from "../channel/condition.ts";
import { copyOfContext, type Observation } from "../channel/link.ts";
import type { Fitted } from "../detection/detector.ts";
import type { ByLink } from "./detectors.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Episode } from "./system.ts";

/** What a monitor would see at each step, as [episodes][links][steps]. */
export function observe(evaluator: Evaluator, condition: Condition, episodes: Episode[]): Observation[][][] {
  if (areObserved(condition, episodes)) return episodes.map((episode) => episode.observed());
  const seen: Observation[][][] = [];
  evaluator.play(condition, episodes, (index) => {
    const links = (seen[index] = evaluator.system.links.map((): Observation[] => []));
    return {
      note(link, { frame }) {
        const observation = link.observation(frame?.message);
        observation.context = copyOfContext(observation.context);
        links[link.live.link].push(observation);
      },
    };
  });
  return seen;
}

/** An episode's own `observed` can replace playing it only if the channel changes nothing. */
function areObserved(condition: Condition, episodes: Episode[]): episodes is Required<Episode>[] {
  return (
    condition.attack === "clean" &&
    !condition.loss &&
    !condition.jitter &&
    episodes.every(({ observed }) => observed)
  );
}

export interface ScoredEpisode {
  /** [monitors][links][steps] */
  scores: number[][][];
  /** The most steps in a row at which nothing arrived on one link. */
  longestGap: number;
}

/** A step that a monitor does not hear is skipped, or gets the score 0, the least suspect. */
export function scoreEpisodes(
  evaluator: Evaluator,
  condition: Condition,
  monitors: ByLink<Fitted>[],
  episodes: Episode[],
  unheard: "skip" | "zero",
): ScoredEpisode[] {
  const scored: ScoredEpisode[] = [];
  const begin = (index: number): ((link: number, observation: Observation) => void) => {
    const scorers = monitors.map((links) =>
      links.map((fit, link) => fit?.start(evaluator.monitorStart(condition, episodes[index], link))),
    );
    const own = (scored[index] = {
      scores: monitors.map((links) => links.map((): number[] => [])),
      longestGap: 0,
    });
    const gaps: number[] = [];
    return (link, observation) => {
      gaps[link] = observation.missing ? (gaps[link] ?? 0) + 1 : 0;
      own.longestGap = Math.max(own.longestGap, gaps[link]);
      for (let monitor = 0; monitor < scorers.length; monitor++) {
        const score = scorers[monitor][link];
        const hears = !observation.missing || monitors[monitor][link]?.hearsSilence;
        if (score && (hears || unheard === "zero"))
          own.scores[monitor][link].push(hears ? score(observation) : 0);
      }
    };
  };

  const fits = monitors.flat();
  if (areObserved(condition, episodes) || fits.some((fit) => fit?.start.ahead)) {
    const seen = observe(evaluator, condition, episodes);
    for (const links of monitors)
      links.forEach((fit, link) => fit?.start.ahead?.(seen.flatMap((own) => own[link])));
    seen.forEach((links, index) => {
      const note = begin(index);
      links.forEach((steps, link) => steps.forEach((observation) => note(link, observation)));
    });
  } else {
    const usesArchive = fits.some((fit) => fit?.usesArchive);
    evaluator.play(
      condition,
      episodes,
      (index) => {
        const note = begin(index);
        return { note: (link, { frame }) => note(link.live.link, link.observation(frame?.message)) };
      },
      usesArchive,
    );
  }
  return scored;
}
