import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll } from "vitest";

export interface Ended {
  status: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export const MAIN = resolve("dist/node/main.js");

/** A scratch folder in which to use the built command line as a person would. */
export class Scratch {
  readonly folder = mkdtempSync(join(tmpdir(), "replay-lab-"));
  private readonly children: ChildProcess[] = [];

  /** Make it at the top of a test file, whose end clears it away. */
  constructor() {
    beforeAll(() => void execFileSync("node", ["scripts/build-node.js"]), 120_000);
    afterAll(() => {
      for (const child of this.children) child.kill("SIGKILL");
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  start(
    command: string,
    args: string[],
  ): { child: ChildProcess; ended: Promise<Ended>; output: () => string } {
    const child = spawn(command, args, { cwd: this.folder });
    this.children.push(child);
    const text = { stdout: "", stderr: "" };
    child.stdout.on("data", (chunk) => (text.stdout += chunk));
    child.stderr.on("data", (chunk) => (text.stderr += chunk));
    const ended = new Promise<Ended>((done, fail) => {
      child.on("close", (status, signal) => done({ status, signal, ...text })).on("error", fail);
    });
    return { child, ended, output: () => text.stdout };
  }

  startLab(line: string): ReturnType<Scratch["start"]> {
    return this.start("node", [MAIN, ...line.split(" ")]);
  }

  /** Runs a command that must succeed. */
  async lab(line: string): Promise<Ended> {
    const ended = await this.startLab(line).ended;
    if (ended.status !== 0) throw new Error(`"${line}" failed: ${ended.stderr}`);
    return ended;
  }

  /** Runs a command that must be refused in one line, and gives that line. */
  async refusal(line: string): Promise<string> {
    const { status, stdout, stderr } = await this.startLab(line).ended;
    const message = stderr.replace(/^ *\d+% .*\n/gm, "");
    if (status === 1 && stdout === "" && /^error: .*\n$/.test(message)) return message;
    throw new Error(`"${line}" was not cleanly refused: ${status} ${stderr}`);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: string | object): void {
    writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
  }

  /** A run's two results, to compare with another's. */
  results(run: string): string[] {
    return [this.read(`${run}/summary.json`), this.read(`${run}/trials.jsonl`)];
  }

  async appears(name: string): Promise<void> {
    while (!existsSync(this.path(name))) await setTimeout(2);
  }
}
