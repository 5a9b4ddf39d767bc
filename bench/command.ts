import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

const REPORT_USAGE =
  "data:text/javascript,process.on('exit',()=>console.log(JSON.stringify(process.resourceUsage())))";

execFileSync(process.execPath, ["scripts/build-node.js"]);

export interface Usage {
  /** Of CPU time, in all threads. */
  seconds: number;
  /** At the peak. */
  megabytes: number;
}

/** What the command line needs to do what `args` say. */
export function usageOf(...args: string[]): Usage {
  return usageFrom(execFileSync(process.execPath, reporting(".", args), { encoding: "utf8", stdio: "pipe" }));
}

/** The same for the command line of any built checkout, held to the first core. */
export async function usageOnOneCore(checkout: string, args: string[]): Promise<Usage> {
  const command = ["-c", "0", process.execPath, ...reporting(checkout, args)];
  return usageFrom((await promisify(execFile)("taskset", command)).stdout);
}

function reporting(checkout: string, args: string[]): string[] {
  return ["--import", REPORT_USAGE, join(checkout, "dist/node/main.js"), ...args];
}

function usageFrom(output: string): Usage {
  const usage: NodeJS.ResourceUsage = JSON.parse(output.slice(output.lastIndexOf("{")));
  return { seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: (usage.maxRSS * 1024) / 1e6 };
}
