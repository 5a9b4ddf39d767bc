import { decodeColumns, encodeSafetensors } from "../core/safetensors.ts";
import { range } from "../stats/describe.ts";
import type { Trial } from "../tasks/task.ts";
import type { Walk } from "./play.ts";

/** All that is stored of an episode. A step is null if the thing never happened. */
export interface EpisodeOutcome extends Walk {
  rejected: number;
  alarmStep: number | null;
  /** The step at which each onlooking monitor first passed its threshold. */
  monitorSteps: (number | null)[];
}

/** Stands for null in a column of steps, which holds bytes. */
const NEVER = 255;

type Columns = Record<"success" | "steps" | "rejected" | "alarmStep" | "monitorSteps", Uint8Array> & {
  return: Float32Array;
};

export function encodeOutcomes(outcomes: EpisodeOutcome[]): Uint8Array {
  const columns: Columns = {
    return: Float32Array.from(outcomes, (outcome) => outcome.return),
    success: Uint8Array.from(outcomes, ({ success }) => Number(success)),
    steps: Uint8Array.from(outcomes, ({ steps }) => steps),
    rejected: Uint8Array.from(outcomes, ({ rejected }) => rejected),
    alarmStep: Uint8Array.from(outcomes, ({ alarmStep }) => alarmStep ?? NEVER),
    // [episodes × monitors]
    monitorSteps: Uint8Array.from(
      outcomes.flatMap(({ monitorSteps }) => monitorSteps),
      (step) => step ?? NEVER,
    ),
  };
  return encodeSafetensors(columns);
}

export function decodeOutcomes(data: Uint8Array): EpisodeOutcome[] {
  const columns = decodeColumns<Columns>(data);
  const monitors = columns.monitorSteps.length / columns.steps.length;
  const stepOf = (stored: number): number | null => (stored === NEVER ? null : stored);
  return range(columns.steps.length).map((index) => ({
    success: columns.success[index] === 1,
    steps: columns.steps[index],
    return: columns.return[index],
    rejected: columns.rejected[index],
    alarmStep: stepOf(columns.alarmStep[index]),
    monitorSteps: range(monitors).map((monitor) => stepOf(columns.monitorSteps[index * monitors + monitor])),
  }));
}

/** One line of trials.jsonl. */
export function trialOf(labels: Trial, episode: number, outcome: EpisodeOutcome, monitors: string[]): Trial {
  // Object.assign, since spreading is several times slower over millions of trials.
  const trial: Trial = Object.assign({}, labels);
  trial.episode = episode;
  trial.success = outcome.success;
  trial.steps = outcome.steps;
  trial.return = Math.round(Math.fround(outcome.return) * 1e6) / 1e6 + 0;
  trial.rejected = outcome.rejected;
  trial.flagged = outcome.alarmStep !== null;
  if (outcome.alarmStep !== null) trial.alarmStep = outcome.alarmStep;
  monitors.forEach((monitor, index) => {
    trial[`flagged.${monitor}`] = outcome.monitorSteps[index] !== null;
  });
  return trial;
}
