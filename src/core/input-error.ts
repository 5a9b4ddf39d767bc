/** A fault in what the user gave us. Its message is complete, so shells show it without a stack. */
export class InputError extends Error {
  override name = "InputError";
}

/** The message of anything thrown, also across a worker's boundary, where classes are lost. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
