import * as Comlink from "comlink";
import { type Audit, auditFiles } from "../../audit/audit.ts";
import { scoresCsv } from "../../audit/scores-csv.ts";
import type { AuditSummary, Suspect } from "../../audit/summary.ts";
import { type Trace, traceOf } from "../../audit/trace.ts";

/** Stays here, so that the page never holds the logs. */
let audit: Audit;

const auditWorker = {
  async run(...request: Parameters<typeof auditFiles>): Promise<AuditSummary> {
    audit = await auditFiles(...request);
    return audit.summary;
  },
  trace: (suspect: Suspect): Trace => traceOf(audit, suspect),
  scores: (): Blob => scoresCsv(audit),
};

export type AuditWorker = typeof auditWorker;

Comlink.expose(auditWorker);
