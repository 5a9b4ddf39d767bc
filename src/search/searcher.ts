import { remembered } from "../core/remembered.ts";
import type { Setup } from "../channel/catalog.ts";
import type { Condition } from "../channel/condition.ts";
import { Channel, type Link, type Reception } from "../channel/link.ts";
import type { Stream } from "../channel/stream.ts";
import { randomStream } from "../core/random.ts";
import { type Library, libraryOf } from "./library.ts";
import { scheduled } from "./player.ts";
import type { Rehearsed } from "./race.ts";
import type { FoundReplay } from "./schedule.ts";
import { searchReplay } from "./search.ts";

/** All that the attack `search` needs of a task. */
export interface Rehearsals {
  seed: number;
  setup: Setup;
  /** How many links there are, and how long an episode lasts. */
  links: number;
  steps: number;
  warnWithin?: number;
  /** The most episodes that one search may play. */
  budget: number;
  /** A schedule names its recordings, so these must be the attacker's in every episode, reported or not. */
  recordings(link: number): Stream[];
  /** Plays these episodes, of a set that is never reported, and tells each one's Marks of every reception. */
  play(channel: Channel, episodes: { number: number; marks: Marks }[]): Pick<Rehearsed, "harm" | "steps">[];
}

/** When a rehearsed episode's attack began, and when it was noticed. */
export class Marks {
  alarmStep: number | null = null;
  attackStep: number | null = null;

  constructor(private readonly warnWithin: number) {}

  note(link: Link, { alarm }: Reception, step: number): void {
    if (alarm) this.alarmStep ??= step;
    if (link.attackStep !== null) this.attackStep ??= step;
    // A later alarm would be a second one, or too late.
    if (this.alarmStep !== null || step > (this.attackStep ?? step) + this.warnWithin) link.mute();
  }
}

/** The attack `search` against one team. Each condition is searched once, when it is first played. */
export class Searcher {
  private readonly library: Library;
  private readonly replays = new Map<string, FoundReplay>();

  constructor(private readonly task: Rehearsals) {
    this.library = libraryOf((link) => task.recordings(link));
  }

  found(condition: Condition): FoundReplay {
    const { defense, fallback, alarm, loss, jitter, links = this.task.links } = condition;
    const key = JSON.stringify([defense, fallback, alarm, loss, jitter, links]);
    return remembered(this.replays, key, () => this.search(condition, links));
  }

  channel(condition: Condition): Channel {
    return new Channel(condition, scheduled(this.found(condition).schedule, this.library));
  }

  private search(condition: Condition, links: number): FoundReplay {
    const { task, library } = this;
    const { seed, setup, steps, budget, warnWithin = Infinity } = task;
    return searchReplay({
      setup,
      library,
      steps,
      links,
      warnWithin,
      budget,
      random: randomStream(seed, "search"),
      play(schedule, numbers) {
        const episodes = numbers.map((number) => ({ number, marks: new Marks(warnWithin) }));
        return task
          .play(new Channel(condition, scheduled(schedule, library)), episodes)
          .map(({ harm, steps }, index) => {
            const { alarmStep, attackStep } = episodes[index].marks;
            return { harm, steps, alarmStep, attackStep };
          });
      },
    });
  }
}
