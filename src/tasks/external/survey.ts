import type { Stream } from "../../channel/stream.ts";
import { norm } from "../../core/math.ts";
import { range } from "../../stats/describe.ts";
import { REPEATED_EPISODES, SURVEY_EPISODES } from "./sizes.ts";
import { type ExternalTeam, mixed } from "./team.ts";

export interface SurveyedLink {
  /** One episode's messages, for where no other episode at hand has any. */
  sample: Stream;
  /** The root mean square of its messages' lengths. */
  norm: number;
}

/** What a few clean episodes show of a team. */
export interface Survey {
  /** With a hole for a link that only other teams use. */
  links: SurveyedLink[];
  /** Of the largest episode's messages. */
  bytes: number;
  /** Changes with the team's weights, its environment or its code, if these episodes do. */
  hash: number;
  repeats: boolean;
  /** Of its longest episode. */
  steps: number;
  returns: number[];
}

export function survey(team: ExternalTeam): Survey {
  const sums: { sample: Stream; squares: number; count: number }[] = [];
  let [bytes, steps] = [0, 0];
  const returns: number[] = [];
  const hashes = range(SURVEY_EPISODES).map((number) => {
    const episode = team.play({ purpose: "survey", number });
    bytes = Math.max(bytes, episode.bytes);
    steps = Math.max(steps, episode.steps);
    returns.push(episode.return ?? 0);
    for (const stream of episode.live.filter(({ length }) => length > 0)) {
      const sum = (sums[stream.link] ??= { sample: stream, squares: 0, count: 0 });
      for (const length of range(stream.length).map(stream.message).map(norm)) sum.squares += length * length;
      sum.count += stream.length;
    }
    return episode.hash;
  });
  return {
    links: sums.map(({ sample, squares, count }) => ({ sample, norm: Math.sqrt(squares / count) })),
    bytes,
    steps,
    returns,
    hash: hashes.reduce(mixed),
    repeats: range(REPEATED_EPISODES).every(
      (number) => team.play({ purpose: "survey", number }).hash === hashes[number],
    ),
  };
}
