import { statementOf } from "../runs/verification.ts";
import { verifyFiles } from "../runs/verify-files.ts";
import type { VerifyJob } from "../runs/verify.ts";
import { about } from "./files.ts";
import { openRun } from "./saved-run.ts";

/** Computes a run again. Says what was checked, or throws an InputError that says what does not match. */
export async function verify(path: string, job: VerifyJob): Promise<string> {
  const { files } = await openRun(path);
  const verification = await about(path, () => verifyFiles(files, job));
  const { headline, lines } = statementOf(verification);
  const details = lines.map(([label, text]) => `${label}: ${text}\n`).join("");
  return `${headline}\n${details}digest ${verification.summary.digest}\n`;
}
