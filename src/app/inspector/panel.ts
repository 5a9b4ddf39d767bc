import type { JSX } from "preact";
import type { Trial } from "../../tasks/task.ts";

export interface ComparedTrial<Replay> {
  id: string;
  /** The trial on record, which `replay` has been checked against. */
  trial: Trial;
  replay: Replay;
  /** Its condition, outcome and controls, for the top of its card. */
  header: JSX.Element;
}

/** What a task's side-by-side panel is given: one to four trials. */
export interface PanelProps<Replay> {
  trials: ComparedTrial<Replay>[];
}
