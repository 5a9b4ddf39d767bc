import type { Trial } from "../../tasks/task.ts";

export function succeeded(trial: Trial): boolean {
  return trial.success === true;
}

/** It failed, and its own alarm, or else the given monitor, did not flag it. A monitor must have watched it. */
export function failedSilently(trial: Trial, monitor?: string): boolean {
  return (
    trial.success === false &&
    (monitor === undefined ? trial.flagged !== true : trial[`flagged.${monitor}`] === false)
  );
}

/** The fields in which a replay departs from the trial on record. */
export function differences(recorded: Trial, replayed: Trial): string[] {
  return Object.keys(recorded).filter((field) => recorded[field] !== replayed[field]);
}
