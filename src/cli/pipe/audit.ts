import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { auditAnswers, warningTexts } from "../../tasks/audit/words.ts";
import { audit as auditLogs, type AuditOptions } from "../audit.ts";
import type { Pipe } from "./frames.ts";

/** `folder` holds the logs that Python wrote, so that the report can call them by their bare names. */
export async function audit(
  pipe: Pipe,
  { folder, ...options }: AuditOptions & { folder: string },
): Promise<void> {
  process.chdir(folder);
  const report = await auditLogs(options, {
    onProgress: ({ done, stage }) => pipe.tell({ done, stage }),
    onNotice() {},
  });
  const summary = JSON.parse(await readFile(join(options.out, "summary.json"), "utf8"));
  pipe.tell({ report, answer: auditAnswers(summary).join("\n"), warnings: warningTexts(summary) });
}
