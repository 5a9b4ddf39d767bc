import { archiveOf } from "../detection/archive.ts";
import type { Archive } from "../detection/monitor.ts";
import { range } from "../stats/describe.ts";
import { Episode, type EpisodeSet, type EpisodeSource } from "./episodes.ts";
import { MONITOR_STEPS } from "../tasks/study/protocol.ts";
import { BLOCK } from "../tasks/closed-loop/units.ts";

/** One block of a set's episodes, and the recordings that an attacker holds for it. All made on demand. */
export class Scene {
  readonly set: EpisodeSet;
  /** The number of its first episode. */
  readonly first: number;
  /** Fit and test episodes run their whole length, so that the length tells a monitor nothing. */
  readonly endOnCatch: boolean;
  private readonly make: (set: EpisodeSet, index: number) => Episode;
  private readonly live: Episode[] = [];
  private readonly donors: Episode[] = [];
  private allDonors?: Episode[];
  private heard?: Archive;

  constructor(source: EpisodeSource, set: EpisodeSet, first: number, steps = source.world.maxSteps) {
    this.set = set;
    this.first = first;
    this.endOnCatch = set !== "fit" && set !== "test";
    this.make = (of, index) =>
      new Episode(source, of, first + index, this.endOnCatch ? steps : MONITOR_STEPS);
  }

  episode(index: number): Episode {
    return (this.live[index] ??= this.make(this.set, index));
  }

  episodes(count: number): Episode[] {
    return range(count).map((index) => this.episode(index));
  }

  donor(index: number): Episode {
    return (this.donors[index] ??= this.make(`${this.set}-donor`, index));
  }

  recordings(): Episode[] {
    return (this.allDonors ??= range(BLOCK).map((index) => this.donor(index)));
  }

  /** The receiver heard every recorded episode when it took place. */
  readonly archive: Archive = {
    has: (message) => {
      this.heard ??= archiveOf(
        this.recordings().flatMap((donor) => range(donor.steps).map((step) => donor.message(step))),
      );
      return this.heard.has(message);
    },
  };
}

/** The scenes that hold a set's first `count` episodes, one at a time so that memory stays flat. */
export function* scenesOf(
  source: EpisodeSource,
  set: EpisodeSet,
  count: number,
): Generator<[Scene, Episode[]]> {
  for (let first = 0; first < count; first += BLOCK) {
    const scene = new Scene(source, set, first);
    yield [scene, scene.episodes(Math.min(BLOCK, count - first))];
  }
}
