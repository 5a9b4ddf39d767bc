import { ACTIONS, MESSAGE_SIZE, OWN_SIZE } from "../nn/networks.ts";
import type { Episode } from "./episodes.ts";
import type { WorldSettings } from "../worlds/beacon/settings.ts";
import type { Policy } from "../rl/team.ts";
import {
  distance,
  isCatch,
  moveListener,
  type Point,
  reward,
  sampleAction,
  writeOwn,
} from "../worlds/beacon/world.ts";

const INPUTS = OWN_SIZE + MESSAGE_SIZE;
/** Episodes played in lockstep: enough to fill a matmul, few enough to stay in cache. */
const BATCH = 64;

/** One episode's connection to whoever plays it. */
export interface Seat {
  /** The message that the listener gets at this step. */
  hear(step: number): Float32Array;
  /** Told of each move, once it is made. The next move overwrites `probabilities` and `listener`. */
  moved?(probabilities: Float32Array, action: number, listener: Point): void;
}

export interface Walk {
  success: boolean;
  steps: number;
  return: number;
}

export interface PlayOptions {
  world: WorldSettings;
  policy: Policy;
  /** False plays every step, as monitor episodes do. */
  endOnCatch: boolean;
  /** Seats an episode. `context` is [position, view], kept current before each `hear`. */
  seat(episode: Episode, context: Float32Array[], index: number): Seat;
}

interface Player {
  episode: Episode;
  seat: Seat;
  walk: Walk;
  own: Float32Array;
  beacon: Point;
  listener: Point;
}

export function playEpisodes(episodes: Episode[], options: PlayOptions): Walk[] {
  const { world, policy, endOnCatch } = options;
  const walks = episodes.map((): Walk => ({ success: false, steps: 0, return: 0 }));
  const inputs = new Float32Array(BATCH * INPUTS);
  const probabilities = new Float32Array(BATCH * ACTIONS);
  const owns = new Float32Array(episodes.length * OWN_SIZE);
  const players: Player[] = [];

  for (let next = 0; next < episodes.length || players.length > 0; ) {
    for (; players.length < BATCH && next < episodes.length; next++) {
      const episode = episodes[next];
      const own = owns.subarray(next * OWN_SIZE, (next + 1) * OWN_SIZE);
      const seat = options.seat(episode, [own.subarray(0, 2), own.subarray(2)], next);
      const listener = { ...episode.listenerStart };
      players.push({ episode, seat, walk: walks[next], own, beacon: episode.beaconAt(0), listener });
    }
    for (let row = 0; row < players.length; row++) observe(world, players[row], inputs, row * INPUTS);
    policy.listen(inputs.subarray(0, players.length * INPUTS), probabilities);
    let playing = 0;
    for (let row = 0; row < players.length; row++) {
      const player = players[row];
      const caught = act(world, player, probabilities, row * ACTIONS);
      if (!(caught && endOnCatch) && player.walk.steps < player.episode.steps) players[playing++] = player;
    }
    players.length = playing;
  }
  return walks;
}

/** Writes the listener's inputs. */
function observe(world: WorldSettings, player: Player, inputs: Float32Array, at: number): void {
  const { seat, walk, own, beacon, listener } = player;
  writeOwn(world, beacon, listener, own, 0);
  for (let i = 0; i < OWN_SIZE; i++) inputs[at + i] = own[i];
  inputs.set(seat.hear(walk.steps), at + OWN_SIZE);
}

/** Moves the listener and then the beacon, and says whether it was caught in between. */
function act(world: WorldSettings, player: Player, probabilities: Float32Array, at: number): boolean {
  const { episode, seat, walk, beacon, listener } = player;
  const before = distance(beacon, listener);
  const action = sampleAction(probabilities, at, episode.actionUniform(walk.steps));
  moveListener(world, listener, action);
  const caught = isCatch(world, beacon, listener);
  const atCatch = distance(beacon, listener);
  episode.beaconAt(++walk.steps, beacon);
  walk.success ||= caught;
  walk.return += reward(caught, before, caught ? atCatch : distance(beacon, listener));
  seat.moved?.(probabilities.subarray(at, at + ACTIONS), action, listener);
  return caught;
}

/** The listener's action probabilities for each of several messages in one situation. */
export function responder(
  policy: Policy,
): (context: Float32Array[], messages: Float32Array[]) => Float32Array {
  let inputs = new Float32Array(0);
  let answers = inputs;
  return ([position, view], messages) => {
    if (inputs.length !== messages.length * INPUTS) {
      inputs = new Float32Array(messages.length * INPUTS);
      answers = new Float32Array(messages.length * ACTIONS);
    }
    for (let row = 0; row < messages.length; row++) {
      for (let i = 0; i < OWN_SIZE; i++) inputs[row * INPUTS + i] = i < 2 ? position[i] : view[i - 2];
      inputs.set(messages[row], row * INPUTS + OWN_SIZE);
    }
    return policy.listen(inputs, answers);
  };
}
