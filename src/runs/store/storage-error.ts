import { messageOf } from "../../core/input-error.ts";

const MESSAGES = {
  full: "The browser's storage is full. Finished work is kept: delete a run or free some disk space, then resume.",
  unavailable: "This browser does not let the page store anything, so runs last only until the tab closes.",
  blocked: "Another tab holds an older Replay Lab. Close or reload that tab, and this one will go on.",
  outdated: "A newer Replay Lab has opened the stored runs. Nothing is lost: reload this tab to go on.",
  deleted: "This run was deleted, perhaps in another tab.",
  failed: "The browser's storage failed. Finished work is kept: reload the page to go on.",
};

/** A fault of the browser's storage. Its message says what happened and what to do. */
export class StorageError extends Error {
  override name = "StorageError";
  readonly kind: keyof typeof MESSAGES;

  constructor(kind: keyof typeof MESSAGES, cause?: unknown) {
    super(kind === "failed" ? `${MESSAGES.failed} (${messageOf(cause)})` : MESSAGES[kind], { cause });
    this.kind = kind;
  }
}

/** Explains whatever IndexedDB threw; `otherwise` is the kind of a fault with no name of its own. */
export function storageErrorOf(error: unknown, otherwise: StorageError["kind"]): StorageError {
  if (error instanceof StorageError) return error;
  const name = (error as Error | undefined)?.name;
  if (name === "QuotaExceededError") return new StorageError("full", error);
  return new StorageError(name === "VersionError" ? "outdated" : otherwise, error);
}
