import type { Predictor } from "../channel/fallbacks.ts";
import { copyOfContext } from "../channel/link.ts";
import { remembered } from "../core/remembered.ts";
import { randomStream } from "../core/random.ts";
import { findMonitor } from "../detection/catalog.ts";
import { Detector, type Statistic } from "../detection/detector.ts";
import { type FittedMonitor, type Monitor, NothingToFit, type Observation } from "../detection/monitor.ts";
import { fitPredictor } from "../detection/predictor.ts";
import { blocksOf, type EpisodeBlock } from "./block.ts";
import type { Episode, EpisodeSet, TeamInWorld } from "./episode.ts";
import { playEpisodes } from "./play.ts";
import { responder } from "./responder.ts";
import { MONITOR_STEPS, MOST_FIT_EPISODES } from "./sizes.ts";

/** What a monitor begins one link's episode with. */
export function monitorStart(
  block: EpisodeBlock,
  episode: Episode,
  link: number,
): Parameters<FittedMonitor>[0] {
  return { random: episode.random("monitor", link), archive: block.archive };
}

/**
 * What one team's listener has learned from benign traffic, each thing on first use. The speakers share one
 * network, so one detector serves all links.
 */
export class TeamDetectors {
  private readonly detectors = new Map<Monitor, Detector | NothingToFit>();
  private readonly named = new Map<string, ReturnType<typeof findMonitor>>();
  private fitSet?: Observation[][];
  private fittedPredictor?: Predictor;

  constructor(
    private readonly team: TeamInWorld,
    private readonly episodeCount: number,
  ) {}

  /** Throws NothingToFit for a monitor that has no score. */
  detector(spec: string): Detector {
    const detector = this.lookUp(spec);
    if (detector instanceof NothingToFit) throw detector;
    return detector;
  }

  isFitted(spec: string): boolean {
    return this.lookUp(spec) instanceof Detector;
  }

  statistic(spec: string, block: EpisodeBlock, episode: Episode, link: number): Statistic {
    return this.detector(spec).statistic(this.find(spec).pooling, monitorStart(block, episode, link));
  }

  readonly predictor = (): Predictor =>
    (this.fittedPredictor ??= fitPredictor(
      this.benign().map((steps) => steps.map(({ message }) => message)),
      randomStream(this.team.seed, "predictor"),
      this.team.world.message,
    ));

  private lookUp(spec: string): Detector | NothingToFit {
    const { monitor } = this.find(spec);
    return remembered(this.detectors, monitor, () => this.fit(monitor));
  }

  private find(spec: string): ReturnType<typeof findMonitor> {
    return remembered(this.named, spec, findMonitor);
  }

  private fit(monitor: Monitor): Detector | NothingToFit {
    const { world, settings, seed } = this.team;
    const fitSet = {
      episodes: this.benign(),
      random: randomStream(seed, "fit"),
      respond: responder(this.team),
      space: world.message,
      world: settings,
    };
    const calibration = { name: "calibration", steps: settings.maxSteps, endless: false };
    try {
      return new Detector(monitor, fitSet, (start) =>
        this.playClean(calibration, this.episodeCount, (...where) => start(monitorStart(...where))),
      );
    } catch (error) {
      if (error instanceof NothingToFit) return error;
      throw error;
    }
  }

  /** Each link of an episode counts as an episode. */
  private benign(): Observation[][] {
    const set = { name: "fit", steps: MONITOR_STEPS, endless: true };
    const kept = ({ message, context, peers }: Observation): Observation => ({
      message,
      context: copyOfContext(context),
      peers,
    });
    return (this.fitSet ??= this.playClean(
      set,
      Math.min(this.episodeCount, MOST_FIT_EPISODES),
      () => kept,
    ).flat());
  }

  /** Plays a set with no attack, and gives what is noted of each step, as [episodes][links][steps]. */
  private playClean<Note>(
    set: EpisodeSet,
    count: number,
    startNoting: (block: EpisodeBlock, episode: Episode, link: number) => (observation: Observation) => Note,
  ): Note[][][] {
    const notes: Note[][][] = [];
    for (const [block, episodes] of blocksOf(this.team, set, count)) {
      playEpisodes(this.team, episodes, (episode, live) => {
        const noters = live.map((_, link) => startNoting(block, episode, link));
        const noted = (notes[episode.number] = live.map((): Note[] => []));
        return {
          deliver(step, contexts) {
            const messages = live.map((stream) => stream.message(step));
            const each = messages.length / contexts.length;
            messages.forEach((message, link) => {
              const first = link - (link % each);
              const context = contexts[first / each];
              const peers =
                each > 1 ? messages.slice(first, first + each).toSpliced(link - first, 1) : undefined;
              noted[link].push(noters[link]({ message, context, peers, limit: undefined }));
            });
            return messages;
          },
        };
      });
    }
    return notes;
  }
}
