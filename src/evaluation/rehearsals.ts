import { SEARCH_EPISODES } from "../search/schedule.ts";
import type { Rehearsals } from "../search/searcher.ts";
import { setupOf } from "../worlds/world.ts";
import { EpisodeBlock } from "./block.ts";
import type { Evaluator } from "./evaluator.ts";

export interface SearchOptions {
  warnWithin?: number;
  searchEpisodes?: number;
}

/** A team in its world, for `search` to rehearse on with the recordings of one block. */
export function rehearsalsOf(team: Evaluator, recorded: EpisodeBlock, options: SearchOptions): Rehearsals {
  const { world, settings, seed } = team;
  const practice = new EpisodeBlock(team, { ...recorded.set, name: "search" }, 0);
  return {
    seed,
    setup: setupOf(world),
    links: world.speakers.length,
    steps: settings.maxSteps,
    warnWithin: options.warnWithin,
    budget: options.searchEpisodes ?? SEARCH_EPISODES,
    recordings: (link) => recorded.recordings(link),
    play(channel, wanted) {
      const episodes = wanted.map(({ number }) => practice.episode(number));
      const results = team.playOn(channel, recorded, episodes, (_, links, index) => ({
        heard(receptions, step) {
          for (let i = 0; i < links.length; i++) wanted[index].marks.note(links[i], receptions[i], step);
        },
      }));
      return results.map(({ success, steps }) => ({ harm: success ? 0 : 1, steps }));
    },
  };
}
