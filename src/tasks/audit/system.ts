// One sender's logs as a system, which the evaluator attacks and monitors like any other.
import { TAG_BYTES } from "../../channel/mac.ts";
import { Stream } from "../../channel/stream.ts";
import { type Random, randomStream } from "../../core/random.ts";
import type { FitSet } from "../../detection/monitor.ts";
import { playRecorded, type RecordedEpisode, recordedEpisode } from "../../evaluation/recorded.ts";
import type { LinkSpec, Purpose, RecordingSet, System } from "../../evaluation/system.ts";
import { type Log, lengthOf, messageAt } from "../../logs/log.ts";
import { range } from "../../stats/describe.ts";
import type { Heard } from "./heard.ts";
import { setupOf } from "./monitors.ts";
import { type Lens, observationsOf } from "./observations.ts";
import { spreadsAbout } from "./scales.ts";
import type { Split } from "./split.ts";
import type { AuditPlan } from "./task.ts";
import { randomTokens } from "./tokens.ts";
import { loggedTraffic, type Traffic } from "./traffic.ts";

/** One sender's benign log, and how its episodes are used. */
export interface Sender {
  log: Log;
  split: Split;
  heard: Heard;
}

/** The attacker holds one donor episode for each test episode. */
export class LogSystem implements System<RecordedEpisode> {
  readonly links: LinkSpec[];
  readonly steps: number;
  readonly block = 1;
  readonly batch = 1;
  readonly play = playRecorded;
  private donors?: Uint32Array;

  constructor(
    private readonly plan: AuditPlan,
    private readonly sender: Sender,
    private readonly lens: Lens,
  ) {
    const { log, split } = sender;
    this.links = [linkOf(log, plan.logs.benign)];
    this.steps = split.test.reduce((most, episode) => Math.max(most, lengthOf(log, episode)), 0);
  }

  episode(purpose: Purpose, number: number): RecordedEpisode {
    const { log, split } = this.sender;
    const part = purpose === "fit" || purpose === "calibration" ? purpose : "test";
    return this.episodeOf(loggedTraffic(part, log, split[part]), number);
  }

  /** Its stream is as logged, and monitors see what the traffic delivers. */
  episodeOf(traffic: Traffic, number: number): RecordedEpisode {
    const { seed, logs } = this.plan;
    const { log, episodes } = traffic;
    const senders = logs.suspect?.includes(log) ? logs.suspect : logs.benign;
    return recordedEpisode({
      number,
      recorded: [streamOf(log, episodes[number])],
      observed: () => [observationsOf(traffic, number, senders, this.lens)],
      archive: () => this.sender.heard(log, episodes[number]),
      random: (use: string) => randomStream(seed, "audit", use === "monitor" ? "score" : "random", number),
    });
  }

  recordings({ number }: RecordedEpisode): RecordingSet<RecordedEpisode> {
    const { log, split } = this.sender;
    const donors = (): Traffic => loggedTraffic("donor", log, (this.donors ??= donorsByLength(log, split)));
    return { key: String(number), first: number, count: 1, episode: () => this.episodeOf(donors(), number) };
  }

  random(use: string): Random {
    return randomStream(this.plan.seed, "audit", use);
  }

  knowledge(): Pick<FitSet, "inBatches"> {
    return { inBatches: true };
  }
}

function linkOf(log: Log, senders: Log[]): LinkSpec {
  const { dims, vocabulary } = log;
  let sizes: Float64Array | undefined;
  return {
    sender: String(log.sender ?? ""),
    setup: setupOf(senders),
    others: [],
    peers: [],
    noise(random) {
      if (vocabulary) return randomTokens(vocabulary, random);
      // Each number at its own root mean square, whatever its unit.
      const scale = (sizes ??= spreadsAbout(new Float64Array(dims), log));
      return random.onSphere(new Float32Array(dims), Math.sqrt(dims)).map((value, i) => value * scale[i]);
    },
  };
}

/** A donor for each test episode, matched by length so that few replays end early. */
function donorsByLength(log: Log, { test, donor }: Split): Uint32Array {
  const byLength = (a: number, b: number): number => lengthOf(log, a) - lengthOf(log, b);
  const shortestFirst = donor.toSorted(byLength);
  const matched = new Uint32Array(test.length);
  const places = range(test.length).sort((a, b) => byLength(test[a], test[b]));
  for (const [rank, place] of places.entries()) matched[place] = shortestFirst[rank];
  return matched;
}

/** A log has no tags, and does not say what its sender was describing. */
function streamOf(log: Log, episode: number): Stream {
  return new Stream({
    episode,
    steps: lengthOf(log, episode),
    dims: log.dims,
    truth: [],
    signer: () => new Uint8Array(TAG_BYTES),
    message: (step) => messageAt(log, log.starts[episode] + step),
  });
}
