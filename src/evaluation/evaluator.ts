import { attacks } from "../channel/attacks.ts";
import { type Condition, conditionKeys, holds, monitorsIn } from "../channel/condition.ts";
import { Channel } from "../channel/link.ts";
import { remembered } from "../core/remembered.ts";
import { findMonitor } from "../detection/catalog.ts";
import type { Statistic } from "../detection/detector.ts";
import { type FittedMonitor, NothingToFit } from "../detection/monitor.ts";
import type { FoundReplay } from "../search/schedule.ts";
import type { Searcher, SearchOptions } from "../search/searcher.ts";
import { range } from "../stats/describe.ts";
import { Detectors } from "./detectors.ts";
import { conditionLabel } from "./labels.ts";
import { EpisodeLog, type EpisodeOutcome } from "./log.ts";
import { Recordings } from "./recordings.ts";
import { EpisodeRelay, type Observer } from "./relay.ts";
import type { Episode, EpisodeResult, LinkSpec, Purpose, System } from "./system.ts";

export interface EvaluatorOptions extends SearchOptions {
  /** The size of each set of benign episodes that monitors learn from. */
  monitorEpisodes: number;
  /** Without it, `search` and `schedule` are refused. It is passed in, so that the first screen need not load it. */
  Searcher?: typeof Searcher;
}

export type ObserverFor = (index: number, relay: EpisodeRelay) => Observer | undefined;

/** Plays any system under any condition. */
export class Evaluator<Own extends Episode = Episode, Adapter extends System<Own> = System<Own>> {
  readonly detectors: Detectors;
  /** By key, the oldest first. */
  private readonly held = new Map<string, Recordings>();
  private readonly monitors = new Map<string, ReturnType<typeof findMonitor>>();
  private search?: { searcher: Searcher; recordings: Recordings };

  constructor(
    readonly system: Adapter & System<Own>,
    readonly options: EvaluatorOptions,
  ) {
    const { monitorEpisodes } = options;
    this.detectors = new Detectors(this, { fit: monitorEpisodes, calibration: monitorEpisodes });
  }

  episodes(purpose: Purpose, first: number, count: number): Own[] {
    return range(count).map((index) => this.system.episode(purpose, first + index));
  }

  /** A set's first `count` episodes, in batches that are made when asked for, so that memory stays flat. */
  inBlocks(purpose: Purpose, count: number): (() => Own[])[] {
    const { block } = this.system;
    return range(Math.ceil(count / block)).map(
      (index) => () => this.episodes(purpose, index * block, Math.min(block, count - index * block)),
    );
  }

  /** Plays a condition with these monitors looking on, and says what became of each episode. */
  evaluate(
    condition: Condition,
    monitors: string[],
    episodes: Own[],
    observerFor?: ObserverFor,
  ): EpisodeOutcome[] {
    const usesArchive = this.calibrate([...monitors, ...monitorsIn(condition)], condition);
    const logs: EpisodeLog[] = [];
    const logFor: ObserverFor = (index, relay) => {
      const onlookers = monitors.map((monitor) => this.statistics(monitor, condition, episodes[index]));
      return (logs[index] = new EpisodeLog(this.system.links, onlookers, observerFor?.(index, relay)));
    };
    return this.play(condition, episodes, logFor, usesArchive).map((result, index) =>
      logs[index].outcome(result),
    );
  }

  /** Throws NothingToFit if the defense or the alarm rests on a monitor that has no score. */
  play(
    condition: Condition,
    episodes: Own[],
    observerFor?: ObserverFor,
    usesArchive = false,
  ): EpisodeResult[] {
    const channel = this.searchOf(condition)?.searcher.channel(condition) ?? new Channel(condition);
    return this.playOn(condition, () => channel, episodes, observerFor, usesArchive);
  }

  /** What its attack plays, if that is searched for. */
  replayOf(condition: Condition): FoundReplay | undefined {
    return condition.schedule ? undefined : this.searchOf(condition)?.searcher.found(condition);
  }

  /** What each link's alarm would watch in this episode. Null if the monitor has no score on any. */
  statistics(spec: string, condition: Condition, episode: Own): (Statistic | undefined)[] | null {
    const links = this.system.links.map((_, link) => this.statistic(spec, condition, episode, link));
    return links.some(Boolean) ? links : null;
  }

  monitorStart(condition: Condition, episode: Own, link: number): Parameters<FittedMonitor>[0] {
    const archive = episode.archive?.(link) ?? this.recordingsFor(condition, episode)?.archive(link);
    return { random: episode.random("monitor", link), archive: archive ?? this.detectors.archive(link) };
  }

  /** Says whether any of them asks what the receiver has heard before. */
  calibrate(specs: string[], condition: Condition): boolean {
    const monitors = specs.map((spec) => this.find(spec).monitor);
    this.detectors.calibrated(monitors, condition);
    return monitors.some(({ usesArchive }) => usesArchive);
  }

  /** For a system that holds its recordings' payloads, once this evaluator is done. */
  releaseRecordings(): void {
    for (const { set } of this.held.values()) set.release?.();
  }

  private statistic(spec: string, condition: Condition, episode: Own, link: number): Statistic | undefined {
    const { monitor, pooling } = this.find(spec);
    const detector = this.detectors.calibrated([monitor], condition)[0][link];
    return detector?.statistic(pooling, this.monitorStart(condition, episode, link));
  }

  private playOn(
    condition: Condition,
    channelOf: (index: number) => Channel,
    episodes: Own[],
    observerFor?: ObserverFor,
    usesArchive = false,
  ): EpisodeResult[] {
    const { system, detectors } = this;
    this.prepare(condition, episodes, usesArchive);
    return system.play(
      episodes,
      (index) => {
        const episode = episodes[index];
        const relay = new EpisodeRelay(system, channelOf(index), episode, {
          recordings: this.recordingsFor(condition, episode),
          predictor: (link) => detectors.predictor(link),
          watch: (monitor, link) =>
            this.statistic(monitor, condition, episode, link)?.passes ?? (() => false),
        });
        relay.observer = observerFor?.(index, relay);
        return relay;
      },
      conditionLabel(conditionKeys(condition)),
    );
  }

  /** Makes whatever takes other episodes to make, before any of these begins. */
  private prepare(condition: Condition, episodes: Own[], onlookersUseArchive: boolean): void {
    const { system, detectors } = this;
    const usesArchive = this.calibrate(monitorsIn(condition), condition) || onlookersUseArchive;
    for (const { monitor } of monitorsIn(condition).map((spec) => this.find(spec))) {
      if (detectors.calibrated([monitor], condition)[0].some(Boolean)) continue;
      throw new NothingToFit(detectors.whyUnfitted(monitor));
    }
    const wanted = new Set(episodes.flatMap((episode) => this.recordingsFor(condition, episode) ?? []));
    this.forgetRecordings(wanted);
    if (!system.isExclusive) return;
    const links = range(system.links.length);
    if (condition.fallback === "predict") for (const link of links) detectors.predictor(link);
    if (!usesArchive && !needsRecordings(condition, system.links)) return;
    Recordings.fillAll([...wanted]);
    for (const recordings of wanted) for (const link of links) recordings.of(link);
  }

  /** A schedule names its recordings, so under one they are the same in every episode. */
  private recordingsFor(condition: Condition, episode: Own): Recordings | undefined {
    return this.searchOf(condition)?.recordings ?? this.usualRecordings(episode);
  }

  private usualRecordings(episode: Own): Recordings | undefined {
    const set = this.system.recordings(episode);
    return set && remembered(this.held, set.key, () => new Recordings(this.system, set));
  }

  private forgetRecordings(wanted: Set<Recordings>): void {
    const { held, system, search } = this;
    if (wanted.size === 0) return;
    for (const [key, recordings] of held) {
      if (held.size <= (system.keptRecordings ?? 1)) return;
      if (wanted.has(recordings) || recordings === search?.recordings) continue;
      held.delete(key);
      recordings.set.release?.();
    }
  }

  private find(spec: string): ReturnType<typeof findMonitor> {
    return remembered(this.monitors, spec, findMonitor);
  }

  private searchOf({ attack }: Condition): Evaluator["search"] {
    const { system, options } = this;
    if (!options.Searcher || (attack !== "search" && attack !== "schedule")) return undefined;
    if (this.search) return this.search;
    const recordings = this.usualRecordings(system.episode("search", 0));
    if (!recordings) return undefined;
    const first = (): number => system.links.findIndex((_, link) => recordings.of(link).length > 0);
    const searcher = new options.Searcher({
      ...options,
      steps: system.steps,
      mayMute: !system.hearsAlarms,
      onSearch: (done) => options.onSearch?.(done),
      random: () => system.random("search", 0),
      setup: () => system.links[first()].setup,
      held: (condition) =>
        range(system.links.length).filter((link) => holds(condition, link, system.links[link].sender)),
      recordings: (link) => recordings.of(recordings.of(link).length > 0 ? link : first()),
      play: (condition, trials, observerFor) =>
        this.playOn(
          condition,
          (index) => trials[index].channel,
          trials.map(({ episode }) => system.episode("search", episode)),
          observerFor,
        ).map((result) => ({ harm: system.harm?.(result) ?? Number(!result.success), steps: result.steps })),
    });
    return (this.search = { searcher, recordings });
  }
}

/** Whether the attack plays recordings, or the receiver must learn from them which tokens there are. */
export function needsRecordings(
  { attack, fallback }: Condition,
  links: readonly Pick<LinkSpec, "hasTokens">[],
): boolean {
  const { level = "recordings" } = attacks.find(attack).item;
  const makesUpTokens =
    (attack === "random" || fallback === "predict") && links.some(({ hasTokens }) => hasTokens);
  return makesUpTokens || !["none", "wire", "forgery"].includes(level);
}
