import { counted } from "../../core/words.ts";

export { counted };

/** Rounded as coarsely as an estimate deserves. */
export function roughDuration(seconds: number): string {
  if (seconds < 7.5) return "a few seconds";
  if (seconds < 57.5) return `about ${5 * Math.round(seconds / 5)} seconds`;
  if (seconds < 90 * 60) return `about ${counted(Math.round(seconds / 60), "minute")}`;
  return `about ${counted(Math.round(seconds / 3600), "hour")}`;
}

export function roughSize(bytes: number): string {
  const [scale, unit] = bytes < 1e6 ? [1e3, "kB"] : bytes < 1e9 ? [1e6, "MB"] : [1e9, "GB"];
  return `${(bytes / scale).toLocaleString("en", { maximumSignificantDigits: 2 })} ${unit}`;
}

export function dateAndTime(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
