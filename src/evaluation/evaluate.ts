import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Condition, Reception } from "../channel/condition.ts";
import type { Frame } from "../channel/stream.ts";
import { MESSAGE_NORM } from "../nn/networks.ts";
import { bytesOf } from "../core/safetensors.ts";
import { sum } from "../stats/describe.ts";
import { norm } from "../core/math.ts";
import type { Episode } from "./episodes.ts";
import type { Walk } from "./play.ts";
import type { AlarmTally, PlayResult } from "./results.ts";
import type { Scene } from "./scene.ts";
import type { Stage, Witness } from "./stage.ts";
import type { EpisodeOutcome } from "./trials.ts";

export interface Evaluated extends EpisodeOutcome {
  /** The first step at which anything but that step's own frame arrived. */
  onset: number | null;
  wireFaults: number;
}

/** Sees each step of an evaluation, with the onlooking monitors' statistics (none if no frame came). */
export interface StepRecorder extends Pick<Witness, "moved"> {
  heard(reception: Reception, statistics: number[]): void;
}

export function evaluate(
  stage: Stage,
  condition: Condition,
  monitors: string[],
  scene: Scene,
  episodes: Episode[],
  recorder?: StepRecorder,
): Evaluated[] {
  const thresholds = monitors.map((monitor) => stage.lookout.threshold(monitor));
  const logs = episodes.map(
    (): Omit<Evaluated, keyof Walk> => ({
      rejected: 0,
      alarmStep: null,
      monitorSteps: monitors.map(() => null),
      onset: null,
      wireFaults: 0,
    }),
  );
  const walks = stage.play(condition, scene, episodes, (episode, context, index) => {
    const log = logs[index];
    const followers = monitors.map((monitor) => stage.lookout.statistic(monitor, scene, episode, context));
    let previous: Frame | null = null;
    return {
      heard(reception, step) {
        const { frame, decision, alarm } = reception;
        if (!decision.accepted && decision.irregular) log.rejected++;
        if (alarm) log.alarmStep ??= step;
        if (frame?.source !== episode || frame.step !== step) log.onset ??= step;
        if (frame && frame !== previous && !isSound(frame)) log.wireFaults++;
        previous = frame;
        const statistics: number[] = [];
        for (let i = 0; frame && i < followers.length; i++) {
          // Once a monitor has flagged, only a recorder cares what it says next.
          if (log.monitorSteps[i] !== null && !recorder) continue;
          statistics[i] = followers[i](frame.message, recorder ? undefined : thresholds[i]);
          if (statistics[i] > thresholds[i]) log.monitorSteps[i] ??= step;
        }
        recorder?.heard(reception, statistics);
      },
      moved: recorder?.moved,
    };
  });
  return walks.map((walk, index) => ({ ...walk, ...logs[index] }));
}

/** Gate 3: a replayed message is a sent one, and a message is zeros or has the protocol's norm. */
function isSound({ message, source, step }: Frame): boolean {
  const sent = source?.message(step) ?? message;
  for (let i = 0; i < message.length; i++) if (message[i] !== sent[i]) return false;
  const size = norm(message);
  return size === 0 || Math.abs(size - MESSAGE_NORM) <= 1e-4;
}

/** Equal only for walks that agree episode by episode. */
export function fingerprintOf(walks: Walk[]): string {
  const numbers = Float64Array.from(walks.flatMap((walk) => [Number(walk.success), walk.steps, walk.return]));
  return bytesToHex(sha256(bytesOf(numbers)).subarray(0, 8));
}

export function tally(outcomes: Evaluated[], monitors: string[]): PlayResult {
  const caught = outcomes.filter(({ success }) => success);
  const alarmTally = (stepOf: (outcome: Evaluated) => number | null): AlarmTally => {
    const delays = outcomes.flatMap((outcome) => {
      const step = stepOf(outcome);
      return step !== null && outcome.onset !== null && step >= outcome.onset ? step - outcome.onset : [];
    });
    return {
      flagged: outcomes.filter((outcome) => stepOf(outcome) !== null).length,
      silent: outcomes.filter((outcome) => !outcome.success && stepOf(outcome) === null).length,
      detected: delays.length,
      delay: sum(delays),
    };
  };
  return {
    episodes: outcomes.length,
    successes: caught.length,
    catchSteps: sum(caught.map(({ steps }) => steps)),
    return: sum(outcomes.map((outcome) => outcome.return)),
    rejected: sum(outcomes.map(({ rejected }) => rejected)),
    wireFaults: sum(outcomes.map(({ wireFaults }) => wireFaults)),
    fingerprint: fingerprintOf(outcomes),
    alarm: alarmTally(({ alarmStep }) => alarmStep),
    monitors: monitors.map((_, index) => alarmTally(({ monitorSteps }) => monitorSteps[index])),
  };
}
