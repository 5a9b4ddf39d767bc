import type { Principal } from "../../stats/principal.ts";
import { sharedWasm } from "./wasm.ts";

/** The most directions that the kernel projects onto. */
export const COORDINATES = 16;

/** Splits points into their coordinates along some principal directions and a remainder, in float64. */
export class Subspace {
  readonly wasm = sharedWasm();
  /** Where `project` leaves the point, padded with zeros to `paddedDims` numbers. */
  readonly point: number;
  readonly paddedDims: number;
  /** Where `project` leaves the point's coordinates. */
  readonly coordinates: number;
  private readonly dims: number;
  private readonly centre: number;
  private readonly basis: number;

  constructor({ centre, directions }: Principal) {
    const { wasm } = this;
    this.dims = centre.length;
    this.paddedDims = 8 * Math.ceil(this.dims / 8);
    this.point = wasm.allocate(this.paddedDims);
    this.coordinates = wasm.allocate(2 * (COORDINATES + 1));
    this.centre = wasm.allocate(2 * this.dims);
    this.basis = wasm.allocate(2 * this.dims * COORDINATES);
    new Float64Array(wasm.memory.buffer, this.centre).set(centre);
    const basis = new Float64Array(wasm.memory.buffer, this.basis);
    directions.forEach((direction, rank) => {
      for (let i = 0; i < this.dims; i++) basis[i * COORDINATES + rank] = direction[i];
    });
  }

  /** The squared length of the remainder. */
  project(point: Float32Array): number {
    if (point.length !== this.dims) {
      throw new RangeError(`Expected a point of ${this.dims} numbers, not ${point.length}.`);
    }
    this.wasm.f32.set(point, this.point / 4);
    return this.wasm.kernels.project(this.point, this.centre, this.basis, this.dims, this.coordinates);
  }

  /** Whether `point` equals the last one projected. */
  holds(point: Float32Array): boolean {
    const { f32 } = this.wasm;
    const start = this.point / 4;
    for (let i = 0; i < point.length; i++) if (point[i] !== f32[start + i]) return false;
    return point.length === this.dims;
  }
}
