import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Progress } from "../../runs/run.ts";
import type { Plan } from "../../tasks/tasks.ts";
import { messageOf } from "../../core/input-error.ts";
import type { RunStore } from "../../runs/run-store.ts";
import type { Summary } from "../../tasks/summary.ts";
import { Notice } from "../controls/notice.tsx";
import { platform } from "../platform/platform.ts";
import { ProgressLine, progressText } from "./progress-line.tsx";

interface VerifyProps {
  plan: Plan;
  digest: string;
  /** The stored run, for the units that cannot be computed again. */
  original?: RunStore;
  /** How the recomputed summary differs from the one shown, which a digest alone cannot tell. */
  differs?: (summary: Summary<Plan>) => string | null;
  /** Hears the recomputed summary, whether it matches or not. */
  onVerified?: (summary: Summary<Plan>) => void;
}

type Outcome = { kind: "good" | "warning" | "error"; text: string };

/** Computes a plan again and compares the digests. */
export function Verify({ plan, digest, original, differs, onVerified }: VerifyProps): JSX.Element {
  const [work, setWork] = useState<{ progress?: Progress }>();
  const [outcome, setOutcome] = useState<Outcome>();
  const job = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => job.current?.abort(), [digest]);

  async function verify(): Promise<void> {
    const { signal } = (job.current = new AbortController());
    setOutcome(undefined);
    setWork({});
    try {
      const { verifyRun } = await import("../../runs/verify.ts");
      const onProgress = (progress: Progress) => signal.aborted || setWork({ progress });
      const { summary, reused } = await verifyRun({ plan, original, platform, signal, onProgress });
      const otherDigest = summary.digest !== digest && `the digest is ${summary.digest?.slice(0, 12)}`;
      const difference = differs?.(summary) || otherDigest;
      setOutcome(difference ? { kind: "error", text: `Does not match: ${difference}.` } : match(reused));
      onVerified?.(summary);
    } catch (error) {
      if (!signal.aborted) setOutcome({ kind: "warning", text: `Not verified. ${messageOf(error)}` });
    }
    setWork(undefined);
  }

  return (
    <>
      <button type="button" onClick={() => (work ? job.current?.abort() : void verify())}>
        {work ? "Stop verifying" : "Verify"}
      </button>
      {(work || outcome) && (
        <div class="whole-row">
          {work && <ProgressLine done={work.progress?.done ?? 0} text={progressText(work.progress)} />}
          <Notice kind={outcome?.kind}>{outcome?.text}</Notice>
        </div>
      )}
    </>
  );
}

function match(reused: string[]): Outcome {
  const caveat = reused.length > 0 ? " Teams from your files or from a GPU were taken as stored." : "";
  return { kind: "good", text: `Verified: computed again here, the results have the same digest.${caveat}` };
}
