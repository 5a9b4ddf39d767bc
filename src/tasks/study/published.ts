import type { Row, RowKeys } from "../summary.ts";
import data from "./published.json";

/** A figure of the original study. It is data to show beside ours, and feeds no computation. */
export interface PublishedRow extends RowKeys {
  measure: string;
  mean: number;
  low?: number;
  high?: number;
  level?: number;
  verdict?: string;
}

export const published: { source: string; rows: PublishedRow[]; twoBitRows: PublishedRow[] } = data;

/** The published figure for the same quantity, if the study has one. */
export function publishedFor(row: RowKeys & Pick<Row, "measure">, task = "beacon"): PublishedRow | undefined {
  const isBeyondStudy = row.setting ?? row.alarm ?? row.loss ?? row.jitter ?? row.pooling;
  if (isBeyondStudy !== undefined || (row.fallback ?? "zero") !== "zero") return undefined;
  if (row.channel === "text" || row.variant === "hint") return undefined;
  return (task === "beacon" ? published.rows : published.twoBitRows).find(
    (theirs) =>
      (["measure", "training", "attack", "monitor"] as const).every((key) => theirs[key] === row[key]) &&
      (theirs.defense ?? "none") === (row.defense ?? "none"),
  );
}
