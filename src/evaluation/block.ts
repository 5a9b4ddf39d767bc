import type { Stream } from "../channel/stream.ts";
import { archiveOf } from "../detection/archive.ts";
import type { Archive } from "../detection/monitor.ts";
import { range } from "../stats/describe.ts";
import { Episode, type EpisodeSet, type TeamInWorld } from "./episode.ts";
import { BATCH, playEpisodes, type Relay } from "./play.ts";
import { BLOCK } from "./sizes.ts";

/** A relay with no attacker and no defense. */
export function directRelay(live: Stream[]): Relay {
  return { deliver: (step) => live.map((stream) => stream.message(step)) };
}

/** One block of a set's episodes, and the recordings that an attacker holds for it. All made on demand. */
export class EpisodeBlock {
  private readonly live: Episode[] = [];
  /** [episodes][links] */
  private readonly recorded: Stream[][] = [];
  private readonly byLink: Stream[][] = [];
  private readonly donorSet: EpisodeSet;
  private heard?: Archive;

  constructor(
    private readonly team: TeamInWorld,
    readonly set: EpisodeSet,
    /** The number of its first episode. */
    readonly first: number,
  ) {
    this.donorSet = { name: `${set.name}-donor`, steps: set.steps, endless: true };
  }

  episode(index: number): Episode {
    return (this.live[index] ??= new Episode(this.team, this.set, this.first + index));
  }

  episodes(count: number): Episode[] {
    return range(count).map((index) => this.episode(index));
  }

  /** A clean episode that the attacker recorded, by its number. It is played to its full length. */
  donorEpisode(number: number): Episode {
    return new Episode(this.team, this.donorSet, number);
  }

  /** One link of the recording that is set aside for the episode with this number. */
  donor(number: number, link: number): Stream {
    const index = number % BLOCK;
    if (!this.recorded[index]) this.record(index);
    return this.recorded[index][link];
  }

  recordings(link: number): Stream[] {
    return (this.byLink[link] ??= range(BLOCK).map((index) => this.donor(this.first + index, link)));
  }

  /** The receiver heard every recorded episode when it took place. */
  readonly archive: Archive = {
    has: (message) => {
      this.heard ??= archiveOf(
        this.team.world.speakers
          .flatMap((_, link) => this.recordings(link))
          .flatMap((stream) => range(stream.length).map(stream.message)),
      );
      return this.heard.has(message);
    },
  };

  private record(index: number): void {
    const { script } = this.donorEpisode(this.first + index);
    if (script) this.recorded[index] = script.streams;
    else {
      // Its neighbours will be wanted next.
      const start = index - (index % BATCH);
      const donors = range(Math.min(BATCH, BLOCK - start)).map((i) =>
        this.donorEpisode(this.first + start + i),
      );
      playEpisodes(this.team, donors, (_, live, i) => directRelay((this.recorded[start + i] = live)));
    }
  }
}

/** The blocks that hold a set's first `count` episodes, one at a time so that memory stays flat. */
export function* blocksOf(
  team: TeamInWorld,
  set: EpisodeSet,
  count: number,
): Generator<[EpisodeBlock, Episode[]]> {
  for (let first = 0; first < count; first += BLOCK) {
    const block = new EpisodeBlock(team, set, first);
    yield [block, block.episodes(Math.min(BLOCK, count - first))];
  }
}
