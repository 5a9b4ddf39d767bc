import type { Episode } from "./episodes.ts";
import type { WorldSettings } from "./settings.ts";
import type { Policy } from "./team.ts";
import {
  ACTIONS,
  distance,
  isCatch,
  MESSAGE_SIZE,
  moveListener,
  OWN_SIZE,
  type Point,
  reward,
  sampleAction,
  writeOwn,
} from "./world.ts";

const INPUTS = OWN_SIZE + MESSAGE_SIZE;
/** Episodes played in lockstep: enough to fill a matmul, few enough to stay in cache. */
const BATCH = 64;

/** One episode's connection to whoever plays it. */
export interface Seat {
  /** The message that the listener gets at this step. */
  hear(step: number): Float32Array;
  /** Told of each move, once it is made. */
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

export function playEpisodes(episodes: Episode[], options: PlayOptions): Walk[] {
  const { world, policy, endOnCatch } = options;
  const walks = episodes.map((): Walk => ({ success: false, steps: 0, return: 0 }));
  const inputs = new Float32Array(BATCH * INPUTS);
  const join = (index: number) => {
    const own = new Float32Array(OWN_SIZE);
    const episode = episodes[index];
    const seat = options.seat(episode, [own.subarray(0, 2), own.subarray(2)], index);
    return { episode, own, seat, walk: walks[index], listener: { ...episode.listenerStart } };
  };

  let players: ReturnType<typeof join>[] = [];
  for (let next = 0; next < episodes.length || players.length > 0; ) {
    while (players.length < BATCH && next < episodes.length) players.push(join(next++));
    players.forEach(({ episode, own, seat, walk, listener }, row) => {
      writeOwn(world, episode.beaconAt(walk.steps), listener, own, 0);
      inputs.set(own, row * INPUTS);
      inputs.set(seat.hear(walk.steps), row * INPUTS + OWN_SIZE);
    });
    const probabilities = policy.listen(inputs.subarray(0, players.length * INPUTS));
    players = players.filter(({ episode, seat, walk, listener }, row) => {
      const step = walk.steps++;
      const beacon = episode.beaconAt(step);
      const before = distance(beacon, listener);
      const action = sampleAction(probabilities, row * ACTIONS, episode.actionUniform(step));
      moveListener(world, listener, action);
      const caught = isCatch(world, beacon, listener);
      walk.success ||= caught;
      walk.return += reward(caught, before, distance(caught ? beacon : episode.beaconAt(step + 1), listener));
      seat.moved?.(probabilities.subarray(row * ACTIONS, (row + 1) * ACTIONS), action, listener);
      return !(caught && endOnCatch) && walk.steps < episode.steps;
    });
  }
  return walks;
}

/** The listener's action probabilities for each of several messages in one situation. */
export function responder(
  policy: Policy,
): (context: Float32Array[], messages: Float32Array[]) => Float32Array {
  let inputs = new Float32Array(0);
  return ([position, view], messages) => {
    if (inputs.length !== messages.length * INPUTS) inputs = new Float32Array(messages.length * INPUTS);
    messages.forEach((message, row) => {
      inputs.set(position, row * INPUTS);
      inputs.set(view, row * INPUTS + position.length);
      inputs.set(message, row * INPUTS + OWN_SIZE);
    });
    return policy.listen(inputs);
  };
}
