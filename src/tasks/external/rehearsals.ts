import type { Rehearsals } from "../../search/searcher.ts";
import { deviation, mean } from "../../stats/describe.ts";
import type { ExternalEvaluator } from "./evaluator.ts";
import { setupOf } from "./plan.ts";
import type { Recordings } from "./recordings.ts";
import { SEARCH_EPISODES } from "./sizes.ts";
import type { Survey } from "./survey.ts";
import type { Returned } from "./system.ts";

/** A user's team, for `search` to rehearse on. */
export function rehearsalsOf(evaluator: ExternalEvaluator, survey: Survey, recorded: Recordings): Rehearsals {
  const { plan, team } = evaluator;
  const harmOf = harmMeasure(survey.returns);
  const used = survey.links.findIndex(Boolean);
  return {
    seed: team.number,
    setup: setupOf(plan.links, used),
    links: plan.links.length,
    steps: survey.steps,
    warnWithin: plan.warnWithin,
    budget: plan.searchEpisodes ?? SEARCH_EPISODES,
    recordings: (link) => recorded.of(survey.links[link] ? link : used),
    play: (channel, episodes) =>
      episodes.map(({ number, marks }) => {
        const id = { purpose: "search", number } as const;
        const episode = team.play(id, {
          channel,
          equip: evaluator.equip(id, recorded),
          onSend: (link, reception, clock) => marks.note(link, reception, clock),
        });
        return { harm: harmOf(episode), steps: episode.steps };
      }),
  };
}

/** A failure; or for a system that knows no success, the return that is lost, on the scale of the clean returns. */
function harmMeasure(clean: number[]): (episode: Returned) => number {
  const usual = mean(clean);
  const scale = Math.max(Math.abs(usual), deviation(clean)) || 1;
  return ({ success, return: total = 0 }) => (success === undefined ? (usual - total) / scale : 1 - success);
}
