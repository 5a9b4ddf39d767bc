import * as z from "zod";
import { POOLINGS } from "../../detection/pooling.ts";
import { parseStored } from "../../runs/store/json.ts";
import { offeredDefinitions } from "../definitions.ts";
import type { AuditSummary } from "./summary.ts";

const statistic = z.number().nullable();
const texts = z.array(z.string());
const log = z.looseObject({
  name: z.string(),
  episodes: z.number(),
  messages: z.number(),
  dims: z.number(),
  reading: texts.default([]),
});
const ofSender = {
  split: z.object({ fit: z.number(), calibration: z.number(), test: z.number(), donor: z.number() }),
  thresholds: z.record(z.string(), z.unknown()),
};

const schema = z.looseObject({
  ...ofSender,
  version: z.string(),
  pooling: z.enum(POOLINGS).nullable(),
  benign: log,
  suspect: log.nullable(),
  senders: z
    .array(z.looseObject({ ...ofSender, unchanged: texts }))
    .min(1)
    .optional(),
  warnings: z.array(z.looseObject({ message: z.string() })),
  notes: texts,
  rows: z.array(z.looseObject({ measure: z.string(), mean: statistic, low: statistic, high: statistic })),
  scoreCurves: z.array(z.looseObject({ roc: z.array(z.number()), quantiles: z.array(z.number()) })),
  suspects: z.array(z.looseObject({})),
});

/** An audit's summary.json in today's form, whichever version wrote it. Undefined if it is a run's. */
export function storedAudit(bytes: Uint8Array): AuditSummary | undefined {
  if (parseStored(z.object({ task: z.unknown().optional() }), bytes, "summary.json").task !== "audit")
    return undefined;
  const { senders, ...summary } = parseStored(schema, bytes, "summary.json");
  const { split, thresholds, definitions } = summary;
  return {
    ...summary,
    definitions: offeredDefinitions({ definitions }),
    // Before there were senders, a log had one.
    senders: senders ?? [{ split, thresholds, isConstant: false, unchanged: [], alarms: null }],
  } as unknown as AuditSummary;
}
