import "./runs.css";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../core/input-error.ts";
import type { Progress } from "../../runs/run.ts";
import { Mismatch, statementOf, type Verification } from "../../runs/verification.ts";
import type { VerifyJob } from "../../runs/verify.ts";
import type { Plan } from "../../tasks/tasks.ts";
import { Notice } from "../controls/notice.tsx";
import { platform } from "../platform/platform.ts";
import { PlanModels } from "./plan-models.tsx";
import { ProgressLine, progressText } from "./progress-line.tsx";

/** How each check in this tab ended, by what it checked, so that leaving the view forgets none. */
export const verifications = signal(new Map<string, Verification | Mismatch>());

interface VerifyProps {
  /** A run's id, or a link's payload. */
  subject: string;
  plan: Plan;
  check: (job: VerifyJob) => Promise<Verification>;
  /** Whether the subject holds weights that it trained, so that the reader may choose to skip the training. */
  holdsTrained?: boolean;
}

/** Computes a plan again, and says what that did and did not check. */
export function Verify({ subject, plan, check, holdsTrained }: VerifyProps): JSX.Element {
  const [work, setWork] = useState<{ progress?: Progress }>();
  const [trouble, setTrouble] = useState<string>();
  const job = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => job.current?.abort(), [subject]);
  const outcome = verifications.value.get(subject);

  async function verify(givenWeights = false): Promise<void> {
    const { signal } = (job.current = new AbortController());
    const remember = (ended: Verification | Mismatch) =>
      (verifications.value = new Map(verifications.peek()).set(subject, ended));
    setTrouble(undefined);
    setWork({});
    try {
      remember(
        await check({
          platform,
          givenWeights,
          signal,
          onProgress: (progress) => signal.aborted || setWork({ progress }),
        }),
      );
    } catch (error) {
      if (error instanceof Mismatch) remember(error);
      else if (!signal.aborted) setTrouble(`Verify could not finish. ${messageOf(error)}`);
    }
    setWork(undefined);
  }

  return (
    <>
      <button type="button" onClick={() => (work ? job.current?.abort() : void verify())}>
        {work ? "Stop verifying" : "Verify"}
      </button>
      {holdsTrained && !work && (
        <button type="button" onClick={() => void verify(true)}>
          Verify from the weights
        </button>
      )}
      {(work || trouble || outcome) && (
        <div class="whole-row">
          {work && <ProgressLine done={work.progress?.done ?? 0} text={progressText(work.progress)} />}
          <Notice kind="warning">{trouble}</Notice>
          {trouble && <PlanModels plan={plan} />}
          {!work && outcome && <Statement outcome={outcome} />}
        </div>
      )}
    </>
  );
}

function Statement({ outcome }: { outcome: Verification | Mismatch }): JSX.Element {
  if (outcome instanceof Mismatch) return <Notice kind="error">{outcome.message}</Notice>;
  const { headline, lines } = statementOf(outcome);
  return (
    <Notice kind={outcome.reused.length > 0 || outcome.unplayed ? "warning" : "good"}>
      {headline}
      <ul class="verified-parts">
        {lines.map(([label, text]) => (
          <li key={text}>
            <b>{label}:</b> {text}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
