import { attacks } from "../../channel/attacks.ts";
import type { Condition } from "../../channel/condition.ts";
import { Channel } from "../../channel/link.ts";
import { InputError } from "../../core/input-error.ts";
import { findMonitor } from "../../detection/catalog.ts";
import type { Statistic } from "../../detection/detector.ts";
import { EpisodeLog } from "../../evaluation/log.ts";
import type { FoundReplay } from "../../search/schedule.ts";
import { Searcher } from "../../search/searcher.ts";
import { Learning } from "./learning.ts";
import { allMonitors, type ExternalPlan, monitorsIn, predicts } from "./plan.ts";
import { Recordings } from "./recordings.ts";
import { rehearsalsOf } from "./rehearsals.ts";
import type { Survey } from "./survey.ts";
import type { EpisodeId, Equipment, ExternalTeam } from "./team.ts";
import { addToTrace, type Trace } from "./trace.ts";
import type { ExternalOutcome } from "./trials.ts";

/** A user's messages lie in no known space. */
const ANY_MESSAGE = { contains: () => true };

export interface Onlooking {
  monitors?: string[];
  /** Gets the episode's first messages. */
  trace?: Trace;
}

/**
 * One of a user's teams, ready to play any episode under any condition. The user's code plays one episode at a time,
 * so whatever takes other episodes to make is made before an episode begins.
 */
export class ExternalEvaluator {
  private learned?: Learning;
  private lastRecordings?: Recordings;
  private search?: { searcher: Searcher; recorded: Recordings };

  constructor(
    readonly plan: ExternalPlan,
    readonly team: ExternalTeam,
    private readonly survey: Survey,
  ) {}

  learning(): Learning {
    if (!this.learned) {
      this.learned = new Learning(this.plan, this.team, this.survey);
      this.learned.calibrate(allMonitors(this.plan));
    }
    return this.learned;
  }

  /** The attacker's, for the block that holds this episode. The last are kept, as the next condition will want them too. */
  recordings(episode: number, total = this.plan.episodes): Recordings {
    const { block, conditions } = this.plan;
    const first = episode - (episode % block);
    const isUnused =
      conditions.every(({ attack }) => attack === "clean") && allMonitors(this.plan).length === 0;
    const count = isUnused ? 0 : Math.min(block, total - first);
    if (this.lastRecordings?.first !== first || this.lastRecordings.count !== count) {
      // Let go first, so that two blocks are never in memory.
      this.lastRecordings = undefined;
      this.lastRecordings = new Recordings(this.team, this.survey, "recording", first, count);
    }
    return this.lastRecordings;
  }

  /** Frees the memory of what it can make again. */
  forget(): void {
    this.learned = this.lastRecordings = this.search = undefined;
  }

  /** What its attack plays, if that is searched for. */
  replayOf(condition: Condition): FoundReplay | undefined {
    return this.searchOf(condition)?.searcher.found(condition);
  }

  /** A condition's channel, and the recordings that its attacker holds where any other's would hold `usual`. */
  arm(condition: Condition, usual: Recordings): { channel: Channel; recordings: Recordings } {
    const search = this.searchOf(condition);
    return search
      ? { channel: search.searcher.channel(condition), recordings: search.recorded }
      : { channel: new Channel(condition), recordings: usual };
  }

  /** Plays one episode. `usual` must hold one for its number. */
  evaluate(
    condition: Condition,
    id: EpisodeId,
    usual: Recordings,
    { monitors = [], trace }: Onlooking = {},
  ): ExternalOutcome {
    const inDefense = monitorsIn(condition);
    if (monitors.length + inDefense.length > 0 || predicts(condition))
      this.learning().calibrate([...monitors, ...inDefense]);
    const unfitted = inDefense.find((monitor) => !this.learning().detectors(monitor).some(Boolean));
    if (unfitted) {
      throw new InputError(
        `The monitor "${unfitted}" had too few benign messages to fit on. Raise monitor_episodes.`,
      );
    }
    const { channel, recordings } = this.arm(condition, usual);
    const statisticsOf = (monitor: string): (Statistic | undefined)[] =>
      this.plan.links.map((_, link) => this.statistic(monitor, id, recordings, link));
    const log = new EpisodeLog(
      monitors.map(statisticsOf).map((links) => (links.some(Boolean) ? links : null)),
    );
    const shown =
      trace && [...new Set([...monitors, ...inDefense])].map((name) => ({ name, links: statisticsOf(name) }));
    const loopsBefore = recordings.loops;
    const episode = this.team.play(id, {
      channel,
      equip: this.equip(id, recordings),
      onSend(link, reception, clock, heard) {
        log.note(link, reception, clock, ANY_MESSAGE);
        if (trace && shown) addToTrace(trace, link, reception, heard, shown);
      },
    });
    return {
      ...log.outcome({ success: episode.success === 1, steps: episode.steps, return: episode.return ?? 0 }),
      hash: episode.hash,
      incidents: {
        looped: recordings.loops > loopsBefore,
        untouched: episode.untouched > 0,
        early: episode.early,
      },
    };
  }

  /** What each link needs in one episode. A link that the survey never saw has no recordings, and so gets nothing. */
  equip(id: EpisodeId, recordings: Recordings): (link: number) => Equipment | undefined {
    return (link) => {
      const surveyed = this.survey.links[link];
      if (!surveyed) return undefined;
      const { tokens } = this.plan.links[link];
      return {
        steps: this.survey.steps,
        donor: () => recordings.donor(id.number, link),
        recordings: () => recordings.of(link),
        predictor: () => this.learning().predictor(link),
        watch: (monitor) => this.statistic(monitor, id, recordings, link)?.passes ?? (() => false),
        noise: (random) =>
          tokens
            ? recordings.vocabulary(link).noise(random)
            : random.onSphere(new Float32Array(surveyed.sample.dims), surveyed.norm),
        spell: tokens ? (numbers) => recordings.vocabulary(link).spell(numbers) : undefined,
      };
    };
  }

  private searchOf({ attack }: Condition): ExternalEvaluator["search"] {
    if (!attacks.find(attack).item.searches) return undefined;
    const recorded =
      this.search?.recorded ?? new Recordings(this.team, this.survey, "recording", 0, this.plan.block);
    return (this.search ??= { recorded, searcher: new Searcher(rehearsalsOf(this, this.survey, recorded)) });
  }

  private statistic(
    monitor: string,
    id: EpisodeId,
    recordings: Recordings,
    link: number,
  ): Statistic | undefined {
    const start = { random: this.team.random(id, "monitor", link), archive: recordings.archive(link) };
    return this.learning().detectors(monitor)[link]?.statistic(findMonitor(monitor).pooling, start);
  }
}
