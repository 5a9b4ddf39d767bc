import type { RowKeys, Summary } from "./summary.ts";
import { type Plan, taskOf } from "./tasks.ts";

/** What is drawn and answered by itself: one of a suite's plans, or any other run whole. */
export interface Part {
  /** Empty for a whole run. */
  name: string;
  summary: Summary<Plan>;
  /** The keys that one of its rows has in the run. */
  keysInRun: <Keyed extends RowKeys>(keys: Keyed) => Keyed;
}

export function partsOf(summary: Summary<Plan>): Part[] {
  const { parts } = taskOf(summary.plan);
  if (!parts) return [{ name: "", summary, keysInRun: (keys) => keys }];
  return Object.entries(parts.of(summary)).map(([name, part]) => ({
    name,
    summary: part as Summary<Plan>,
    keysInRun: (keys) => parts.keysIn(name, keys),
  }));
}
