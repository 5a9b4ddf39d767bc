import { isSilence } from "../../channel/spaces.ts";
import type { Random } from "../../core/random.ts";
import { range } from "../../stats/describe.ts";
import { tokenMessage, tokensIn } from "./numbers.ts";

/** The tokens that a link was heard to carry at each place of its message. No other is known to be valid. */
export class Vocabulary {
  /** [places][tokens] */
  private readonly places: bigint[][];
  private readonly silence: Float32Array;

  constructor(messages: Float32Array[], silence: number | null) {
    const rows = messages.map(tokensIn);
    this.places = range(rows[0].length).map((place) => [...new Set(rows.map((row) => row[place]))]);
    this.silence = tokenMessage(new BigInt64Array(rows[0].length).fill(BigInt(silence ?? 0)));
  }

  noise(random: Random): Float32Array {
    return tokenMessage(BigInt64Array.from(this.places, (tokens) => tokens[random.below(tokens.length)]));
  }

  /** The tokens for numbers that an attack or a fallback made up. */
  spell(numbers: Float32Array): Float32Array {
    return isSilence(numbers) ? this.silence : this.nearest(numbers);
  }

  private nearest(numbers: Float32Array): Float32Array {
    const tokens = BigInt64Array.from(this.places, (known, place) => {
      const gap = (token: bigint): number => Math.abs(Number(token) - numbers[place]);
      return known.reduce((a, b) => (gap(b) < gap(a) ? b : a));
    });
    return tokenMessage(tokens);
  }
}
