import type { EngineName } from "../tasks/task.ts";
import type { LabWorker } from "./worker.ts";

export interface WorkerHandle {
  /** A Comlink remote, or the worker's object itself. */
  api: LabWorker;
  /** Rejects if the worker dies. */
  crashed: Promise<never>;
  terminate(): void;
}

/** All that differs between the page and the command line. */
export interface Platform {
  cores: number;
  /** A shipped file, by its path under public/. */
  asset(path: string): Promise<Uint8Array>;
  /** A worker for this engine, the CPU by default. */
  spawn(engine?: EngineName): WorkerHandle;
}
