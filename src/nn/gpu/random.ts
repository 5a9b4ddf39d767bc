import { cos, log } from "../../core/math.ts";
import { avalanche, Random } from "../../core/random.ts";

/** The stream that `seedRandom` in random.wgsl starts, so that the CPU can repeat what a GPU's thread did. */
export class ThreadRandom extends Random {
  constructor(key: Int32Array, first: number, second: number) {
    super(key.map((word) => avalanche(avalanche(word + first) + second)));
  }

  override uniform(): number {
    return ((this.int32() >>> 9) + 0.5) / 8388608;
  }

  override normal(): number {
    return Math.sqrt(-2 * log(this.uniform())) * cos(2 * Math.PI * this.uniform());
  }
}
