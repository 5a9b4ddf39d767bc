import { isAwaited, type Row } from "../tasks/summary.ts";

/** Stands where a value is still to come. */
export const AWAITED = "not yet";

/** With a true minus sign, and none on a value that rounds to zero. */
export function formatNumber(value: number | null, digits = 3): string {
  if (value === null) return "undefined";
  const size = Math.abs(value).toFixed(digits);
  return value < 0 && Number(size) > 0 ? `−${size}` : size;
}

export function formatLevel(level: number): string {
  return `${Number((level * 100).toFixed(2))}%`;
}

/** Such as "0.372 [0.360, 0.384]". */
export function formatEstimate(row: Pick<Row, "mean" | "low" | "high" | "reason">): string {
  const { mean, low, high } = row;
  if (isAwaited(row)) return AWAITED;
  if (low === null || high === null) return formatNumber(mean);
  return `${formatNumber(mean)} [${formatNumber(low)}, ${formatNumber(high)}]`;
}
