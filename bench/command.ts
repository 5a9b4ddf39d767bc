import { execFileSync } from "node:child_process";
import { join } from "node:path";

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
  return usageIn(".", args);
}

/** The same for the command line of any built checkout. */
export function usageIn(checkout: string, args: string[]): Usage {
  const main = join(checkout, "dist/node/main.js");
  const output = execFileSync(process.execPath, ["--import", REPORT_USAGE, main, ...args], {
    encoding: "utf8",
    stdio: "pipe",
  });
  const usage: NodeJS.ResourceUsage = JSON.parse(output.slice(output.lastIndexOf("{")));
  return { seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: (usage.maxRSS * 1024) / 1e6 };
}
