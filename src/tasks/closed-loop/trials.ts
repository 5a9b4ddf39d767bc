import { decodeColumns, encodeSafetensors } from "../../core/safetensors.ts";
import type { TrialOutcome } from "../../evaluation/log.ts";
import { range } from "../../stats/describe.ts";
import type { Trial } from "../task.ts";

/** These stand for null and undefined in a column of steps, which holds bytes. */
const NEVER = 255;
const UNFITTED = 254;

type Columns = Record<"success" | "steps" | "alarmStep" | "monitorSteps", Uint8Array> & {
  rejected: Uint8Array | Int32Array;
  return: Float32Array;
  attackStep?: Uint8Array;
};

export function encodeOutcomes(outcomes: TrialOutcome[], warnWithin?: number): Uint8Array {
  const rejected = outcomes.map((outcome) => outcome.rejected);
  const columns: Columns = {
    return: Float32Array.from(outcomes, (outcome) => outcome.return),
    success: Uint8Array.from(outcomes, ({ success }) => Number(success)),
    steps: Uint8Array.from(outcomes, ({ steps }) => steps),
    // Several links can count past a byte.
    rejected: rejected.every((count) => count < 256) ? Uint8Array.from(rejected) : Int32Array.from(rejected),
    alarmStep: Uint8Array.from(outcomes, ({ alarmStep }) => alarmStep ?? NEVER),
    // [episodes × monitors]
    monitorSteps: Uint8Array.from(
      outcomes.flatMap(({ monitorSteps }) => monitorSteps),
      (step) => (step === undefined ? UNFITTED : (step ?? NEVER)),
    ),
    ...(warnWithin !== undefined && {
      attackStep: Uint8Array.from(outcomes, ({ attackStep }) => attackStep ?? NEVER),
    }),
  };
  return encodeSafetensors(columns);
}

export function decodeOutcomes(data: Uint8Array): TrialOutcome[] {
  const columns = decodeColumns<Columns>(data);
  const monitors = columns.monitorSteps.length / columns.steps.length;
  const stepOf = (stored: number): number | null => (stored === NEVER ? null : stored);
  return range(columns.steps.length).map((index) => ({
    success: columns.success[index] === 1,
    steps: columns.steps[index],
    return: columns.return[index],
    rejected: columns.rejected[index],
    alarmStep: stepOf(columns.alarmStep[index]),
    attackStep: columns.attackStep && stepOf(columns.attackStep[index]),
    monitorSteps: Array.from(
      columns.monitorSteps.subarray(index * monitors, (index + 1) * monitors),
      (stored) => (stored === UNFITTED ? undefined : stepOf(stored)),
    ),
  }));
}

/** One line of trials.jsonl. */
export function trialOf(labels: Trial, episode: number, outcome: TrialOutcome, monitors: string[]): Trial {
  // Object.assign, since spreading is several times slower over millions of trials.
  const trial: Trial = Object.assign({}, labels);
  trial.episode = episode;
  trial.success = outcome.success;
  trial.steps = outcome.steps;
  trial.return = Math.round(Math.fround(outcome.return) * 1e6) / 1e6 + 0;
  trial.rejected = outcome.rejected;
  trial.flagged = outcome.alarmStep !== null;
  if (outcome.alarmStep !== null) trial.alarmStep = outcome.alarmStep;
  if (outcome.attackStep !== undefined) trial.attackStep = outcome.attackStep;
  monitors.forEach((monitor, index) => {
    const step = outcome.monitorSteps[index];
    trial[`flagged.${monitor}`] = step === undefined ? null : step !== null;
  });
  return trial;
}
