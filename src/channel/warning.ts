const CURVE_WINDOWS = [0, 5, 10, 15, 20, 25, 30, 40, 50];

/** The values of `warnWithin` at which unwarned failures are counted, in ascending order: the plan's own among them. */
export function warningWindows(warnWithin: number): number[] {
  return [...new Set([...CURVE_WINDOWS, warnWithin])].sort((a, b) => a - b);
}

/** It failed, and no alarm had been raised by `attackStep + warnWithin`. With no attack, any alarm is in time. */
export function isUnwarned(
  { success, attackStep }: { success: boolean; attackStep?: number | null },
  alarmStep: number | null,
  warnWithin: number,
): boolean {
  return !success && (alarmStep === null || alarmStep > (attackStep ?? Infinity) + warnWithin);
}

/** Of any task's plan. */
export function warnWithinOf(plan: { task: string; warnWithin?: number }): number | undefined {
  return plan.warnWithin;
}
