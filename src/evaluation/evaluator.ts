import { attacks } from "../channel/attacks.ts";
import type { Condition } from "../channel/condition.ts";
import { Channel, type Link, type Reception, receiveAll } from "../channel/link.ts";
import { seededSigners } from "../channel/mac.ts";
import type { Stream } from "../channel/stream.ts";
import type { Team } from "../rl/architecture.ts";
import { loadPolicy, type Policy } from "../rl/policy.ts";
import type { FoundReplay } from "../search/schedule.ts";
import type { Searcher } from "../search/searcher.ts";
import type { Settings, World } from "../worlds/world.ts";
import { EpisodeBlock } from "./block.ts";
import { TeamDetectors } from "./detectors.ts";
import type { Episode, TeamInWorld } from "./episode.ts";
import { EpisodeLog, type EpisodeOutcome } from "./log.ts";
import { type EpisodeResult, playEpisodes, type Relay } from "./play.ts";
import { rehearsalsOf, type SearchOptions } from "./rehearsals.ts";

/** Looks on at one episode. */
export interface Observer extends Pick<Relay, "moved"> {
  /** One reception for each link. */
  heard(receptions: Reception[], step: number): void;
}

type ObserverFor = (episode: Episode, links: Link[], index: number) => Observer;

export interface EvaluatorOptions extends Pick<TeamInWorld, "world" | "settings" | "seed">, SearchOptions {
  team: Team;
  /** The size of each set of benign episodes that monitors learn from. */
  monitorEpisodes: number;
  /** Without it, the attack `search` is refused. It is passed in, so that the first screen's arenas need not load it. */
  Searcher?: typeof Searcher;
}

/** One team in one world, ready to play any condition. */
export class Evaluator implements TeamInWorld {
  readonly world: World;
  readonly settings: Settings;
  readonly seed: number;
  readonly policy: Policy;
  readonly signers: TeamInWorld["signers"];
  readonly detectors: TeamDetectors;
  private lastBlock?: EpisodeBlock;
  private search?: { searcher: Searcher; recorded: EpisodeBlock };

  constructor(private readonly options: EvaluatorOptions) {
    const { world, settings, seed, team, monitorEpisodes } = options;
    this.world = world;
    this.settings = settings;
    this.seed = seed;
    this.policy = loadPolicy(world, team);
    this.signers = world.speakers.map((_, link) => seededSigners(`${world.name}-v1`, seed, `S${link}`));
    this.detectors = new TeamDetectors(this, monitorEpisodes);
  }

  /** A block of the episodes that are reported. The last is kept, as the next condition will want it too. */
  block(first: number): EpisodeBlock {
    if (this.lastBlock?.first !== first) {
      const set = { name: "evaluation", steps: this.settings.maxSteps, endless: false };
      this.lastBlock = new EpisodeBlock(this, set, first);
    }
    return this.lastBlock;
  }

  /** What its attack plays, if that is searched for. */
  replayOf(condition: Condition): FoundReplay | undefined {
    return this.searchOf(condition)?.searcher.found(condition);
  }

  /** The block whose recordings a condition's attacker holds, and its receiver remembers, in this block's episodes. */
  recordedFor(condition: Pick<Condition, "attack">, block: EpisodeBlock): EpisodeBlock {
    return this.searchOf(condition)?.recorded ?? block;
  }

  play(
    condition: Condition,
    block: EpisodeBlock,
    episodes: Episode[],
    observerFor?: ObserverFor,
  ): EpisodeResult[] {
    const channel = this.searchOf(condition)?.searcher.channel(condition) ?? new Channel(condition);
    return this.playOn(channel, this.recordedFor(condition, block), episodes, observerFor);
  }

  playOn(
    channel: Channel,
    block: EpisodeBlock,
    episodes: Episode[],
    observerFor?: ObserverFor,
  ): EpisodeResult[] {
    return playEpisodes(this, episodes, (episode, live, index) => {
      const links = live.map((_, link) => this.open(channel, block, episode, live, link));
      const observer = observerFor?.(episode, links, index);
      const delivered: Float32Array[] = [];
      let receptions: Reception[];
      return {
        deliver(_, contexts) {
          receptions = receiveAll(links, contexts);
          for (let i = 0; i < links.length; i++) delivered[i] = receptions[i].delivered;
          return delivered;
        },
        answered: observer && ((step) => observer.heard(receptions, step)),
        moved: observer?.moved,
      };
    });
  }

  /** Plays a condition with these monitors looking on, and says what became of each episode. */
  evaluate(
    condition: Condition,
    monitors: string[],
    block: EpisodeBlock,
    episodes: Episode[],
  ): EpisodeOutcome[] {
    const { detectors, world } = this;
    const logs: EpisodeLog[] = [];
    const recorded = this.recordedFor(condition, block);
    const results = this.play(condition, block, episodes, (episode, links, index) => {
      const onlookers = monitors.map((monitor) =>
        detectors.isFitted(monitor)
          ? links.map((_, link) => detectors.statistic(monitor, recorded, episode, link))
          : null,
      );
      const log = (logs[index] = new EpisodeLog(onlookers));
      return {
        heard(receptions, step) {
          for (let i = 0; i < links.length; i++) log.note(links[i], receptions[i], step, world.message);
        },
      };
    });
    return results.map((result, index) => logs[index].outcome(result));
  }

  private searchOf({ attack }: Pick<Condition, "attack">): Evaluator["search"] {
    const { Searcher } = this.options;
    if (!Searcher || !attacks.find(attack).item.searches) return undefined;
    const recorded = this.search?.recorded ?? this.block(0);
    return (this.search ??= { recorded, searcher: new Searcher(rehearsalsOf(this, recorded, this.options)) });
  }

  private open(channel: Channel, block: EpisodeBlock, episode: Episode, live: Stream[], link: number): Link {
    const random = episode.random("attack", link);
    return channel.open({
      live: live[link],
      others: [...live.slice(link + 1), ...live.slice(0, link)],
      donor: () => block.donor(episode.number, link),
      recordings: () => block.recordings(link),
      noise: () => this.world.message.noise(random),
      random,
      faultRandom: () => episode.random("link", link),
      predictor: this.detectors.predictor,
      watch: (monitor) => this.detectors.statistic(monitor, block, episode, link).passes,
    });
  }
}
