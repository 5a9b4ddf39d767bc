// Outside the view, so that an audit goes on, and its result stays, while the reader is on another page.
import { signal } from "@preact/signals";
import * as Comlink from "comlink";
import type { AuditProgress } from "../../tasks/audit/audit.ts";
import type { AuditSummary } from "../../tasks/audit/summary.ts";
import type { Pooling } from "../../detection/pooling.ts";
import { messageOf } from "../../core/input-error.ts";
import type { AuditWorker } from "./worker.ts";

export interface Inputs {
  benign: File | null;
  suspect: File | null;
  pooling: Pooling | null;
}

export interface Finished {
  summary: AuditSummary;
  api: Comlink.Remote<AuditWorker>;
}

type Status =
  | { kind: "idle" | "cancelled" }
  | ({ kind: "running"; began: number } & AuditProgress)
  | { kind: "failed"; error: string }
  | ({ kind: "done" } & Finished);

export const inputs = signal<Inputs>({ benign: null, suspect: null, pooling: null });
export const status = signal<Status>({ kind: "idle" });

let current: Worker | undefined;

function stop(next: Status): void {
  current?.terminate();
  current = undefined;
  status.value = next;
}

/** Drops any result, which would no longer be that of the inputs on screen. */
export function choose(change: Partial<Inputs>): void {
  stop({ kind: "idle" });
  inputs.value = { ...inputs.value, ...change };
}

export function cancel(): void {
  stop({ kind: "cancelled" });
}

export function start(): void {
  const { benign, suspect, pooling } = inputs.value;
  if (!benign) return stop({ kind: "failed", error: "Choose a benign log first, or try the example." });
  const began = performance.now();
  stop({ kind: "running", began, stage: "Starting", done: 0 });
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  current = worker;
  const fail = (error: string): void => {
    if (current === worker) stop({ kind: "failed", error });
  };
  worker.onerror = () =>
    fail("The audit's worker stopped. Try again, or for a very large log, use the command line.");
  // Progress travels on a channel of its own, and so can arrive after the result.
  const onProgress = (progress: AuditProgress): void => {
    if (current === worker && status.value.kind === "running")
      status.value = { kind: "running", began, ...progress };
  };
  const api = Comlink.wrap<AuditWorker>(worker);
  const logOf = (file: File) => ({ name: file.name, blob: file });
  api
    .run(
      { benign: logOf(benign), suspect: suspect && logOf(suspect) },
      { pooling, seed: 1 },
      Comlink.proxy(onProgress),
    )
    .then(
      (summary) => {
        if (current === worker) status.value = { kind: "done", summary, api };
      },
      (error: unknown) => fail(messageOf(error)),
    );
}
