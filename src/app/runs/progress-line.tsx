import "./runs.css";
import type { ComponentChildren, JSX } from "preact";
import type { Progress } from "../../runs/run.ts";
import { roughDuration } from "../controls/words.ts";

export function progressText(progress: Progress | undefined): string {
  if (!progress) return "Starting";
  const { stage, active, secondsLeft } = progress;
  const doing = active.find(({ status }) => status)?.status ?? stage;
  return secondsLeft === null ? doing : `${doing} · ${roughDuration(secondsLeft)} left`;
}

interface ProgressLineProps {
  done: number;
  text: string;
  /** Its buttons. */
  children?: ComponentChildren;
}

export function ProgressLine({ done, text, children }: ProgressLineProps): JSX.Element {
  return (
    <div class="progress-line">
      <div>
        <p>
          <span>{text}</span> <span class="hint">{Math.floor(100 * done)}%</span>
        </p>
        <progress aria-label="Progress" value={done} />
      </div>
      {children}
    </div>
  );
}
