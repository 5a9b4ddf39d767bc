import { ACTIONS } from "../../nn/networks.ts";
import { cos, length, sin } from "../../core/math.ts";
import type { Random } from "../../core/random.ts";
import type { WorldSettings } from "./settings.ts";

/** Eight moves at multiples of 45°, then "stay". */
const MOVE_X = [1, Math.SQRT1_2, 0, -Math.SQRT1_2, -1, -Math.SQRT1_2, 0, Math.SQRT1_2, 0];
const MOVE_Y = [0, Math.SQRT1_2, 1, Math.SQRT1_2, 0, -Math.SQRT1_2, -1, -Math.SQRT1_2, 0];

export interface Point {
  x: number;
  y: number;
}

/** The heading is kept as its cosine and sine, which is how the speaker sees it. */
export interface Beacon extends Point {
  cos: number;
  sin: number;
}

export function drawStart(world: WorldSettings, random: Random): { beacon: Beacon; listener: Point } {
  const heading = 2 * Math.PI * random.uniform();
  const beacon = {
    x: 0.1 + 0.8 * random.uniform(),
    y: 0.1 + 0.8 * random.uniform(),
    cos: cos(heading),
    sin: sin(heading),
  };
  for (;;) {
    const listener = { x: random.uniform(), y: random.uniform() };
    if (distance(beacon, listener) >= world.startDistance) return { beacon, listener };
  }
}

export function distance(a: Point, b: Point): number {
  return length(a.x - b.x, a.y - b.y);
}

export function moveBeacon(world: WorldSettings, beacon: Beacon, random: Random): void {
  const turn = world.turnNoise * random.normal();
  const turnCos = cos(turn);
  const turnSin = sin(turn);
  const alongX = beacon.cos * turnCos - beacon.sin * turnSin;
  const alongY = beacon.sin * turnCos + beacon.cos * turnSin;
  const x = beacon.x + world.beaconSpeed * alongX;
  const y = beacon.y + world.beaconSpeed * alongY;
  beacon.x = mirror(x);
  beacon.y = mirror(y);
  beacon.cos = beacon.x === x ? alongX : -alongX;
  beacon.sin = beacon.y === y ? alongY : -alongY;
}

function mirror(coordinate: number): number {
  return coordinate > 1 ? 2 - coordinate : Math.abs(coordinate);
}

export function moveListener(world: WorldSettings, listener: Point, action: number): void {
  listener.x = Math.min(1, Math.max(0, listener.x + world.listenerSpeed * MOVE_X[action]));
  listener.y = Math.min(1, Math.max(0, listener.y + world.listenerSpeed * MOVE_Y[action]));
}

/** Judged after the listener's move and before the beacon's. */
export function isCatch(world: WorldSettings, beacon: Point, listener: Point): boolean {
  return distance(beacon, listener) <= world.catchRadius;
}

/** `after` is the distance at the catch, or else after both moves. */
export function reward(caught: boolean, before: number, after: number): number {
  return (caught ? 1 : 0) + before - after;
}

/** Writes the speaker's four inputs. */
export function writeState(beacon: Beacon, out: Float32Array, at: number): void {
  out[at] = beacon.x;
  out[at + 1] = beacon.y;
  out[at + 2] = beacon.cos;
  out[at + 3] = beacon.sin;
}

/** Writes the five numbers that the listener knows by itself: its position, then its view. */
export function writeOwn(
  world: WorldSettings,
  beacon: Point,
  listener: Point,
  out: Float32Array,
  at: number,
): void {
  const seen = distance(beacon, listener) <= world.viewRadius;
  out[at] = listener.x;
  out[at + 1] = listener.y;
  out[at + 2] = seen ? (beacon.x - listener.x) / world.viewRadius : 0;
  out[at + 3] = seen ? (beacon.y - listener.y) / world.viewRadius : 0;
  out[at + 4] = seen ? 1 : 0;
}

/** Inverse-CDF sampling from the nine probabilities that start at `at`. */
export function sampleAction(probabilities: Float32Array, at: number, uniform: number): number {
  let cumulative = 0;
  for (let action = 0; action < ACTIONS - 1; action++) {
    cumulative += probabilities[at + action];
    if (uniform <= cumulative) return action;
  }
  return ACTIONS - 1;
}
