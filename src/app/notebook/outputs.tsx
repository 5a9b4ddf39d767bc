import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cell } from "./cells.ts";
import type { Kernel, Status } from "./kernel.ts";
import { renderProse } from "./prose.ts";
import type { Session } from "./session.ts";

export interface OutputProps {
  cell: Cell;
  session: Session;
  /** Absent while the notebook may not run. */
  kernel?: Kernel;
  /** Counts the presses of Run, each of which runs the code afresh. */
  runs: number;
}

export function CodeOutput({ cell: { id, source }, session, kernel, runs }: OutputProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const [status, setStatus] = useState<Status>();
  useEffect(() => {
    if (!kernel || !root.current) return;
    setStatus({ state: "running" });
    const around = (evaluate: () => unknown): Promise<unknown> => session.evaluate(id, evaluate);
    return kernel.define({ source, root: root.current, around, onStatus: setStatus });
  }, [kernel, source, runs]);

  return (
    <div aria-busy={status?.state === "running"}>
      <div class="cell-output" ref={root} />
      {status?.state === "running" && status.done !== undefined && (
        <progress value={status.done} aria-label="This cell’s run" />
      )}
      {status?.state === "failed" && (
        <p class="cell-error" role="alert">
          {status.message}
        </p>
      )}
    </div>
  );
}

/** The prose shows at once, and each `${…}` in it fills in or fails by itself. */
export function NoteOutput({ cell: { id, source }, session, kernel }: OutputProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const html = useMemo(() => renderProse(source), [source]);
  useEffect(() => {
    if (!kernel || !root.current) return;
    const removers = [...root.current.querySelectorAll<HTMLElement>("[data-expression]")].map((slot) => {
      const onStatus = (status: Status): void => {
        slot.ariaBusy = String(status.state === "running");
        slot.classList.toggle("cell-error", status.state === "failed");
        if (status.state === "failed") slot.textContent = status.message;
      };
      slot.textContent = "…";
      onStatus({ state: "running" });
      const around = (evaluate: () => unknown): Promise<unknown> => session.evaluate(id, evaluate);
      return kernel.define({
        source: slot.dataset.expression ?? "",
        root: slot,
        inline: true,
        around,
        onStatus,
      });
    });
    return () => removers.forEach((remove) => remove());
  }, [kernel, html]);
  return <div class="prose" ref={root} dangerouslySetInnerHTML={{ __html: html }} />;
}
