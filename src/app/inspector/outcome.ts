import type { Trial } from "../../tasks/task.ts";

export function succeeded(trial: Trial): boolean {
  return trial.success === true;
}

/** It failed, and neither the defense nor the given monitor flagged it. A monitor must have watched it. */
export function failedSilently(trial: Trial, monitor?: string): boolean {
  const unnoticed = monitor === undefined || trial[`flagged.${monitor}`] === false;
  return !succeeded(trial) && trial.flagged !== true && unnoticed;
}

/** The fields in which a replay departs from the trial on record. */
export function differences(recorded: Trial, replayed: Trial): string[] {
  return Object.keys(recorded).filter((field) => recorded[field] !== replayed[field]);
}
