import { type Condition, channelFor, type Reception } from "../channel/condition.ts";
import { type Signer, seededSigners } from "../channel/mac.ts";
import { MESSAGE_NORM, MESSAGE_SIZE } from "../nn/networks.ts";
import { randomStream } from "../core/random.ts";
import type { Episode, EpisodeSource } from "./episodes.ts";
import { Lookout } from "./lookout.ts";
import { playEpisodes, type Seat, type Walk } from "./play.ts";
import { Scene } from "./scene.ts";
import type { WorldSettings } from "../worlds/beacon/settings.ts";
import { loadPolicy, type Policy, type Team } from "../rl/team.ts";

/** Looks on at one episode. */
export interface Witness extends Pick<Seat, "moved"> {
  heard(reception: Reception, step: number): void;
}

/** One team in one world, ready to play any condition. */
export class Stage implements EpisodeSource {
  readonly world: WorldSettings;
  readonly seed: number;
  readonly policy: Policy;
  readonly signerFor: (episodeName: string) => Signer;
  readonly lookout: Lookout;
  private lastScene?: Scene;

  constructor(team: Team, seed: number, world: WorldSettings, monitorEpisodes: number) {
    this.world = world;
    this.seed = seed;
    this.policy = loadPolicy(team);
    this.signerFor = seededSigners("beacon-v1", seed);
    this.lookout = new Lookout(this, monitorEpisodes);
  }

  /** A block of evaluation episodes. The last is kept, as the next condition will want it too. */
  evaluation(first: number): Scene {
    if (this.lastScene?.first !== first) this.lastScene = new Scene(this, "evaluation", first);
    return this.lastScene;
  }

  /** The channel of one episode under a condition. Call the result once a step. */
  opener(
    condition: Condition,
    scene: Scene,
  ): (episode: Episode, context: Float32Array[]) => (step: number) => Reception {
    const open = channelFor(condition);
    const { lookout } = this;
    return (episode, context) => {
      const random = randomStream(this.seed, episode.set, episode.episode, "attack");
      return open({
        live: episode,
        donor: () => scene.donor(episode.episode - scene.first),
        recordings: () => scene.recordings(),
        noise: () => random.onSphere(new Float32Array(MESSAGE_SIZE), MESSAGE_NORM),
        random,
        linkRandom: () => randomStream(this.seed, episode.set, episode.episode, "link"),
        predictor: () => lookout.predictor(),
        watch(monitor) {
          const statistic = lookout.statistic(monitor, scene, episode, context);
          const threshold = lookout.threshold(monitor);
          return (message) => statistic(message, threshold) > threshold;
        },
      });
    };
  }

  play(
    condition: Condition,
    scene: Scene,
    episodes: Episode[],
    witness?: (episode: Episode, context: Float32Array[], index: number) => Witness,
  ): Walk[] {
    const open = this.opener(condition, scene);
    return playEpisodes(episodes, {
      world: this.world,
      policy: this.policy,
      endOnCatch: scene.endOnCatch,
      seat(episode, context, index) {
        const receive = open(episode, context);
        const onlooker = witness?.(episode, context, index);
        return {
          hear(step) {
            const reception = receive(step);
            onlooker?.heard(reception, step);
            return reception.delivered;
          },
          moved: onlooker?.moved,
        };
      },
    });
  }
}
