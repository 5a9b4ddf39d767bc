import { messageOf } from "../../core/input-error.ts";

/** TVM's runtime writes the cause of a fatal error to the console, and throws an `ExitStatus` that holds none. */
export class RuntimeLog {
  private fatal?: string;

  /** The runtime binds `console.error` as it starts, so it is still heard after `start` has ended. */
  async listenTo<Result>(start: () => Promise<Result>): Promise<Result> {
    const { error } = console;
    console.error = (...parts: unknown[]) => {
      this.fatal = /^\[FATAL\] \S+ (.+)/.exec(String(parts[0]))?.[1] ?? this.fatal;
      error(...parts);
    };
    try {
      return await start();
    } finally {
      console.error = error;
    }
  }

  reasonFor(thrown: unknown): string {
    const isExit = !(thrown instanceof Error) && thrown instanceof Object && "message" in thrown;
    return isExit ? (this.fatal ?? String(thrown.message)) : messageOf(thrown);
  }
}
