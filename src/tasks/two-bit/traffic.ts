import { fingerprint } from "../../detection/archive.ts";
import type { Reception } from "../../channel/link.ts";
import { seededSigners } from "../../channel/mac.ts";
import { NothingToFit } from "../../detection/monitor.ts";
import { wireMonitors } from "../../detection/monitors/wire.ts";
import { Stream } from "../../channel/stream.ts";
import { range } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import { type LanguageEvaluator, languageEvaluator, receptionsOf } from "../language/system.ts";
import type { Codec } from "./codec.ts";
import type { TwoBitCondition, TwoBitPlan } from "./plan.ts";
import { type SenderRow, type TestRow, testRows, trainingRows } from "./rows.ts";
import type { ModelOutputs } from "./outputs.ts";

const REFERENCES = 5;

/** A row's name in the table of what the sender said. */
export function spokenName({ noise, signal }: SenderRow): string {
  return `${noise}/${signal}`;
}

/** One channel's messages for a data set, and their way through an attack, a defense and the monitors. */
export class Traffic {
  readonly rows: TestRow[];
  readonly codec: Codec;
  private readonly seed: number;
  private readonly spoken: ModelOutputs;
  private readonly evaluator: LanguageEvaluator;
  /** By fingerprint. */
  private readonly timesSent = new Map<number, number>();

  constructor(plan: TwoBitPlan, codec: Codec, spoken: ModelOutputs) {
    this.rows = testRows(plan);
    this.codec = codec;
    this.seed = plan.seed;
    this.spoken = spoken;
    const signerFor = seededSigners("two-bit-v1", plan.seed);
    const streamOf = (row: SenderRow, episode: number): Stream => {
      const message = this.sent(row);
      const signer = signerFor(`test/${episode}`);
      return new Stream({
        episode,
        steps: 1,
        dims: message.length,
        truth: [row.signal],
        signer,
        message: () => message,
      });
    };
    this.evaluator = languageEvaluator({
      task: "two-bit",
      seed: plan.seed,
      rows: this.rows.map((row) => ({ stream: streamOf(row, row.episode), donor: row.donor })),
      benign: trainingRows(plan.seed, "monitors").map(streamOf),
      noise: (episode) => this.noises(this.rows[episode])[this.rows[episode].signal],
    });
    for (const print of this.rows.map((row) => fingerprint(this.sent(row))))
      this.timesSent.set(print, (this.timesSent.get(print) ?? 0) + 1);
  }

  sent(row: SenderRow): Float32Array {
    return this.codec.message(this.spoken[spokenName(row)]);
  }

  /** The random messages that a row's influence is measured against: its group's, but for its own. */
  references(row: TestRow): Float32Array[] {
    return this.noises(row).toSpliced(row.signal, 1);
  }

  receive(condition: TwoBitCondition, row: TestRow): Reception {
    return receptionsOf(this.evaluator, condition, row.episode, 1)[0][0];
  }

  /** Each wire monitor's score. The repeat check remembers what was sent in every other row. */
  wireScores(row: TestRow, message: Float32Array): Record<string, number> {
    const { evaluator, timesSent } = this;
    const own = fingerprint(this.sent(row));
    const has = (heard: Float32Array): boolean =>
      (timesSent.get(fingerprint(heard)) ?? 0) > Number(fingerprint(heard) === own);
    const random = evaluator.system.episode("evaluation", row.episode).random("monitor", 0);
    return Object.fromEntries(
      wireMonitors.map((monitor) => {
        const [fitted] = evaluator.detectors.fitted(monitor);
        if (!fitted) throw new NothingToFit(evaluator.detectors.whyUnfitted(monitor));
        return [monitor.name, fitted.start({ random, archive: { has } })({ message, context: [] })];
      }),
    );
  }

  /** Six for a group: each row gets one under `random`, and has the other five as references. */
  private noises({ group }: TestRow): Float32Array[] {
    const random = randomStream(this.seed, "two-bit", "noise", group);
    return range(REFERENCES + 1).map(() => this.codec.noise(random));
  }
}
