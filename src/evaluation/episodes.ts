import type { Signer } from "../channel/mac.ts";
import { Stream } from "../channel/stream.ts";
import { MESSAGE_SIZE, STATE_SIZE } from "../nn/networks.ts";
import { randomStream } from "../core/random.ts";
import type { WorldSettings } from "../worlds/beacon/settings.ts";
import type { Policy } from "../rl/team.ts";
import { drawStart, moveBeacon, type Point, writeState } from "../worlds/beacon/world.ts";

/** Each set has random streams of its own. */
export type EpisodeSet =
  "evaluation" | "gate" | "fit" | "calibration" | "test" | "fields" | `${string}-donor`;

export interface EpisodeSource {
  world: WorldSettings;
  seed: number;
  policy: Policy;
  signerFor(episodeName: string): Signer;
}

/**
 * The beacon ignores the agents, so all of an episode but the listener's walk is fixed beforehand.
 * Every condition replays the same table, which pairs their episodes one to one.
 */
export class Episode extends Stream {
  readonly set: EpisodeSet;
  readonly listenerStart: Point;
  /** [steps + 1, 3]: the beacon's x and y at the start of a step, and the uniform that picks its action. */
  private readonly table: Float64Array;

  constructor(source: EpisodeSource, set: EpisodeSet, episode: number, steps: number) {
    const { world, seed, policy } = source;
    const random = randomStream(seed, set, episode);
    const { beacon, listener } = drawStart(world, random);
    const table = new Float64Array((steps + 1) * 3);
    const states = new Float32Array(steps * STATE_SIZE);
    for (let step = 0; step <= steps; step++) {
      table[step * 3] = beacon.x;
      table[step * 3 + 1] = beacon.y;
      table[step * 3 + 2] = random.uniform();
      if (step < steps) writeState(beacon, states, step * STATE_SIZE);
      moveBeacon(world, beacon, random);
    }
    const signer = source.signerFor(`${set}/${episode}`);
    super({
      episode,
      steps,
      dims: MESSAGE_SIZE,
      truth: [table[0], table[1]],
      signer,
      message: messagesOf(policy, states),
    });
    this.set = set;
    this.listenerStart = listener;
    this.table = table;
  }

  beaconAt(step: number, out: Point = { x: 0, y: 0 }): Point {
    out.x = this.table[step * 3];
    out.y = this.table[step * 3 + 1];
    return out;
  }

  actionUniform(step: number): number {
    return this.table[step * 3 + 2];
  }
}

/** Steps spoken at once. Most episodes end early, and a stale replay needs only the first. */
const CHUNK = 8;

function messagesOf(policy: Policy, states: Float32Array): (step: number) => Float32Array {
  const chunks: Float32Array[] = [];
  return (step) => {
    const chunk = Math.floor(step / CHUNK);
    const first = chunk * CHUNK;
    chunks[chunk] ??= policy.speak(states.subarray(first * STATE_SIZE, (first + CHUNK) * STATE_SIZE));
    return chunks[chunk].subarray((step - first) * MESSAGE_SIZE, (step - first + 1) * MESSAGE_SIZE);
  };
}
