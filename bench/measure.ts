import { execFileSync, spawnSync } from "node:child_process";

/** CPU seconds of all this process's threads, which other work on the machine disturbs less than the clock. */
export async function cpuSeconds(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** The most memory that this whole process has held so far. */
export function peakMegabytes(): number {
  return (process.resourceUsage().maxRSS * 1024) / 1e6;
}

export function print(label: string, value: string): void {
  console.log(`  ${label.padEnd(52)} ${value}`);
}

/** Prints how many times as fast as the baseline we are. */
export function printRatio(label: string, ourSeconds: number, baselineSeconds: number): void {
  const times = `${ourSeconds.toPrecision(3)} s against ${baselineSeconds.toPrecision(3)} s`;
  print(label, `${(baselineSeconds / ourSeconds).toFixed(2)}× (${times})`);
}

/**
 * A function that runs the Python named by $PYTHON and returns its output. If that Python is missing
 * or lacks one of `modules`, this says so and returns nothing.
 */
export function findPython(...modules: string[]): ((...args: string[]) => string) | undefined {
  const python = process.env.PYTHON || "python3";
  if (spawnSync(python, ["-c", `import ${modules.join(", ")}`]).status === 0) {
    return (...args) => execFileSync(python, ["-B", ...args], { encoding: "utf8" });
  }
  console.log(
    `  Not compared with Python: "${python}" cannot import ${modules.join(", ")}. Set PYTHON to one that can.`,
  );
  return undefined;
}
