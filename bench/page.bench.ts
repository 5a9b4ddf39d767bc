// How soon the built page answers "Run condition" as it first appears: 20 shipped teams × 2,000 episodes
// of stale replay, and their clean twins. Each round is a first visit, in a new profile, with the arenas playing.
import { print } from "./measure.ts";
import { onBench } from "./page-browser.ts";

const ROUNDS = 5;
const QUERIES = { "As it first appears": "", "Without the clean twin": "clean=no" };

/** Milliseconds. */
type Times = Record<"firstDot" | "finished" | "longestTask", number>;

/** Runs in the page. */
async function pressAndTime(): Promise<Times> {
  const tasks = [0];
  const observer = new PerformanceObserver((list) =>
    tasks.push(...list.getEntries().map((task) => task.duration)),
  );
  observer.observe({ type: "longtask" });
  const began = performance.now();
  async function drawn(selector: string): Promise<number> {
    // Asking for every frame would itself take time from the workers.
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 20));
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
  }
  document.querySelector<HTMLElement>("form button.primary")?.click();
  const firstDot = await drawn('[data-figure=success] a[*|href*="run="][*|href*="team="]');
  const finished = await drawn(".run-digest");
  return { firstDot, finished, longestTask: Math.max(...tasks) };
}

function printSpread(label: string, rounds: Times[], name: keyof Times): void {
  const times = rounds.map((round) => Math.round(round[name])).sort((a, b) => a - b);
  print(label, `median ${times[ROUNDS >> 1]} ms, worst of ${ROUNDS} ${times.at(-1)} ms`);
}

for (const [heading, query] of Object.entries(QUERIES)) {
  const rounds: Times[] = [];
  while (rounds.length < ROUNDS) rounds.push(await onBench(query, (page) => page.evaluate(pressAndTime)));
  console.log(heading);
  printSpread("Click to first dot (target 1,000 ms)", rounds, "firstDot");
  printSpread("Click to finished run (target 5,000 ms)", rounds, "finished");
  printSpread("Longest main-thread task (0 means under 50 ms)", rounds, "longestTask");
}
