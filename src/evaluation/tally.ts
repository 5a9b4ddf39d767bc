import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { bytesOf } from "../core/safetensors.ts";
import { sum } from "../stats/describe.ts";
import type { EpisodeOutcome } from "./log.ts";
import type { EpisodeResult } from "./play.ts";
import type { AlarmTally, PlayResult } from "./results.ts";
import { isUnwarned, warningWindows } from "../channel/warning.ts";

/** Equal only for results that agree episode by episode. */
export function fingerprintOf(results: EpisodeResult[]): string {
  const numbers = Float64Array.from(
    results.flatMap((result) => [Number(result.success), result.steps, result.return]),
  );
  return bytesToHex(sha256(bytesOf(numbers)).subarray(0, 8));
}

/** The steps from the attack's start to an alarm, in the episodes where it came after that start. */
export function delaysOf(
  outcomes: EpisodeOutcome[],
  stepOf: (outcome: EpisodeOutcome) => number | null,
): number[] {
  return outcomes.flatMap((outcome) => {
    const step = stepOf(outcome);
    return step !== null && outcome.onset !== null && step >= outcome.onset ? step - outcome.onset : [];
  });
}

/** The sums over one or more episodes that a summary reads. */
export function tally(outcomes: EpisodeOutcome[], warnWithin?: number): PlayResult {
  const succeeded = outcomes.filter(({ success }) => success);
  const alarmTally = (stepOf: (outcome: EpisodeOutcome) => number | null): AlarmTally => {
    const delays = delaysOf(outcomes, stepOf);
    return {
      flagged: outcomes.filter((outcome) => stepOf(outcome) !== null).length,
      silent: outcomes.filter((outcome) => !outcome.success && stepOf(outcome) === null).length,
      detected: delays.length,
      delay: sum(delays),
      ...(warnWithin !== undefined && {
        unwarned: warningWindows(warnWithin).map(
          (window) => outcomes.filter((outcome) => isUnwarned(outcome, stepOf(outcome), window)).length,
        ),
      }),
    };
  };
  return {
    episodes: outcomes.length,
    successes: succeeded.length,
    catchSteps: sum(succeeded.map(({ steps }) => steps)),
    return: sum(outcomes.map((outcome) => outcome.return)),
    rejected: sum(outcomes.map(({ rejected }) => rejected)),
    wireFaults: sum(outcomes.map(({ wireFaults }) => wireFaults)),
    fingerprint: fingerprintOf(outcomes),
    alarm: alarmTally(({ alarmStep }) => alarmStep),
    monitors: outcomes[0].monitorSteps.map((first, index) =>
      first === undefined ? null : alarmTally(({ monitorSteps }) => monitorSteps[index] ?? null),
    ),
  };
}
