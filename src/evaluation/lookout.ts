import type { FittedMonitor, Monitor, Observation } from "../detection/monitor.ts";
import { cusum, cusumAllowance, pool } from "../detection/pooling.ts";
import { fitPredictor, type Predictor } from "../detection/predictor.ts";
import { quantile } from "../stats/describe.ts";
import { randomStream } from "../core/random.ts";
import type { Episode, EpisodeSet, EpisodeSource } from "./episodes.ts";
import { type BeaconFitSet, findMonitor } from "../detection/catalog.ts";
import { playEpisodes, responder } from "./play.ts";
import { FALSE_ALARM_RATE, STUDY_MONITOR_EPISODES } from "../tasks/study/protocol.ts";
import { type Scene, scenesOf } from "./scene.ts";

interface Calibrated {
  fitted: FittedMonitor;
  allowance: number;
  thresholds: { max: number; cusum: number };
}

/** Follows one episode: give it each message that arrives, and a `limit` as in an Observation. */
export type Follower = (message: Float32Array, limit?: number) => number;

/** What one team's receiver has learned from benign traffic: monitors, thresholds, a predictor. Each on first use. */
export class Lookout {
  private readonly source: EpisodeSource;
  private readonly episodeCount: number;
  private readonly calibrated = new Map<Monitor<BeaconFitSet>, Calibrated>();
  private fitSet?: Observation[][];
  private fittedPredictor?: Predictor;

  constructor(source: EpisodeSource, episodeCount: number) {
    this.source = source;
    this.episodeCount = episodeCount;
  }

  /** A monitor's step scores on an episode, whose `context` the player keeps current. */
  scores(spec: string, scene: Scene, episode: Episode, context: Float32Array[]): Follower {
    return this.follow(this.monitor(spec).fitted, scene, episode, context);
  }

  /** What an alarm compares with `threshold`: the step score, or for a ":cusum" name its running sum. */
  statistic(spec: string, scene: Scene, episode: Episode, context: Float32Array[]): Follower {
    const score = this.scores(spec, scene, episode, context);
    if (findMonitor(spec).pooling !== "cusum") return score;
    const accumulate = cusum(this.allowance(spec));
    return (message) => accumulate(score(message));
  }

  threshold(spec: string): number {
    return this.monitor(spec).thresholds[findMonitor(spec).pooling === "cusum" ? "cusum" : "max"];
  }

  allowance(spec: string): number {
    return this.monitor(spec).allowance;
  }

  predictor(): Predictor {
    return (this.fittedPredictor ??= fitPredictor(
      this.benign().map((steps) => steps.map(({ message }) => message)),
      randomStream(this.source.seed, "predictor"),
    ));
  }

  private follow(fitted: FittedMonitor, scene: Scene, episode: Episode, context: Float32Array[]): Follower {
    // The stream does not depend on the condition, so all conditions share a monitor's random draws.
    const random = randomStream(this.source.seed, episode.set, episode.episode, "monitor");
    const score = fitted({ random, archive: scene.archive });
    return (message, limit) => score({ message, context, limit });
  }

  private monitor(spec: string): Calibrated {
    const { monitor } = findMonitor(spec);
    const calibrated = this.calibrated.get(monitor) ?? this.calibrate(monitor);
    this.calibrated.set(monitor, calibrated);
    return calibrated;
  }

  private calibrate(monitor: Monitor<BeaconFitSet>): Calibrated {
    const { world, seed, policy } = this.source;
    const fitted = monitor.fit({
      episodes: this.benign(),
      random: randomStream(seed, "fit"),
      respond: responder(policy),
      world,
    });
    const scores = this.playClean("calibration", this.episodeCount, (...seat) =>
      this.follow(fitted, ...seat),
    );
    const allowance = cusumAllowance(scores.flat());
    const threshold = (pooling: "max" | "cusum"): number =>
      quantile(
        scores.map((steps) => pool(steps, pooling, allowance)),
        1 - FALSE_ALARM_RATE,
      );
    return { fitted, allowance, thresholds: { max: threshold("max"), cusum: threshold("cusum") } };
  }

  private benign(): Observation[][] {
    // A fit samples 5,000 steps, so more episodes than the study's would only cost memory.
    const count = Math.min(this.episodeCount, STUDY_MONITOR_EPISODES);
    return (this.fitSet ??= this.playClean("fit", count, (_, __, context) => (message) => ({
      message,
      context: context.map((block) => block.slice()),
    })));
  }

  /** Plays a set with no attack, and gives what `note` makes of each step, as [episodes][steps]. */
  private playClean<Note>(
    set: EpisodeSet,
    count: number,
    note: (scene: Scene, episode: Episode, context: Float32Array[]) => (message: Float32Array) => Note,
  ): Note[][] {
    const notes: Note[][] = [];
    for (const [scene, episodes] of scenesOf(this.source, set, count)) {
      playEpisodes(episodes, {
        ...this.source,
        endOnCatch: scene.endOnCatch,
        seat(episode, context) {
          const noteStep = note(scene, episode, context);
          const steps: Note[] = (notes[episode.episode] = []);
          return {
            hear(step) {
              const message = episode.message(step);
              steps.push(noteStep(message));
              return message;
            },
          };
        },
      });
    }
    return notes;
  }
}
