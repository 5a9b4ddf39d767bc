import type { Stream } from "../channel/stream.ts";
import { randomStream } from "../core/random.ts";
import { sampleSteps } from "../detection/monitors/sample.ts";
import { deviation, mean, range } from "../stats/describe.ts";
import { type Projection, projectionOn } from "../stats/projection.ts";
import { slowDirections, type Transition } from "../stats/slow-features.ts";
import { nearestIn } from "./nearest.ts";
import type { Recorded } from "./schedule.ts";

export const FEATURES = 6;

/**
 * One link's recordings, on a map that the attacker draws from them alone: their slowest features, in units of an
 * honest step. Two frames that are near on it could have followed one another.
 */
export class FrameMap {
  /** Of each feature over all frames. */
  readonly spreads: number[];
  readonly frames: Recorded[];
  /** [frames, FEATURES], centred. */
  private readonly places: Float32Array;
  private readonly firstFrames: number[] = [];
  private readonly origin: Float32Array;
  private readonly project: Projection;
  private readonly centre = new Float64Array(FEATURES);
  private search?: (place: Float64Array) => number;

  constructor(
    readonly recordings: Stream[],
    readonly directions = directionsOf(recordings),
  ) {
    this.origin = new Float32Array(recordings[0].dims);
    this.project = projectionOn(directions);
    this.frames = recordings.flatMap(({ length }, recording) =>
      range(length).map((step): Recorded => [recording, step]),
    );
    const places = (this.places = new Float32Array(this.frames.length * FEATURES));
    this.frames.forEach(([recording, step], index) => {
      this.firstFrames[recording] ??= index;
      places.set(this.locate(recordings[recording].message(step)), index * FEATURES);
    });
    this.spreads = range(FEATURES).map((feature) => {
      const values = this.frames.map((_, index) => places[index * FEATURES + feature]);
      this.centre[feature] = mean(values);
      values.forEach((value, index) => (places[index * FEATURES + feature] = value - this.centre[feature]));
      return deviation(values) || 0;
    });
  }

  locate(message: Float32Array): Float64Array {
    const place = new Float64Array(FEATURES);
    const lengths = this.project(message, this.origin);
    for (let i = 0; i < lengths.length; i++) place[i] = lengths[i] - this.centre[i];
    return place;
  }

  /** Links may differ in how much was recorded of them, so a frame that this one lacks becomes one that it has. */
  held([recording, step]: Recorded): Recorded {
    const index = recording % this.recordings.length;
    return [index, Math.max(0, Math.min(step, this.recordings[index].length - 1))];
  }

  placeOf(frame: Recorded): Float32Array {
    const [recording, step] = this.held(frame);
    const start = (this.firstFrames[recording] + step) * FEATURES;
    return this.places.subarray(start, start + FEATURES);
  }

  nearest(place: Float64Array): Recorded {
    return this.frames[(this.search ??= nearestIn(this.places, FEATURES))(place)];
  }
}

function directionsOf(recordings: Stream[]): Float64Array[] {
  const steps = sampleSteps(
    recordings.map((stream) => range(stream.length).map((step) => ({ stream, step }))),
    randomStream("map"),
  );
  // A recording of one frame has no transition, and stands still.
  const transitions = steps.map(
    ({ stream, step }): Transition => [stream.message(Math.max(0, step - 1)), stream.message(step)],
  );
  return slowDirections(transitions, FEATURES);
}

/** What the attacker has recorded of each link. */
export type Library = (link: number) => FrameMap;

/** Links whose messages are of one size share their features, so that a schedule means the same on each. */
export function libraryOf(recordingsOf: (link: number) => Stream[]): Library {
  const maps: FrameMap[] = [];
  const mapOf: Library = (link) => {
    if (maps[link]) return maps[link];
    const recordings = recordingsOf(link);
    const isLikeFirst = link > 0 && recordings[0].dims === mapOf(0).recordings[0].dims;
    return (maps[link] = new FrameMap(recordings, isLikeFirst ? mapOf(0).directions : undefined));
  };
  return mapOf;
}
