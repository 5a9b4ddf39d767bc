// How soon the built page answers "Run condition" as it first appears: 20 shipped teams × 2,000
// undefended episodes. Each round is a first visit, in a new profile, with the hero playing.
import { availableParallelism } from "node:os";
import { onBench } from "./page-browser.js";

const ROUNDS = 5;

/** Runs in the page. Resolves with milliseconds. */
async function pressAndTime() {
  const tasks = [0];
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({ duration }) => duration))).observe(
    {
      type: "longtask",
    },
  );
  const began = performance.now();
  async function drawn(selector) {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    return performance.now() - began;
  }
  document.querySelector("form button.primary").click();
  const firstDot = await drawn('[data-figure=success] a[href*="run="][href*="team="]');
  const finished = await drawn(".run-digest");
  return { firstDot, finished, longestTask: Math.max(...tasks) };
}

const rounds = [];
for (let round = 0; round < ROUNDS; round++)
  rounds.push(await onBench("", (page) => page.evaluate(pressAndTime)));

function spread(name, target) {
  const times = rounds.map((round) => Math.round(round[name])).sort((a, b) => a - b);
  return {
    "median ms": times[ROUNDS >> 1],
    "worst ms": times.at(-1),
    ...(target && { "target ms": target }),
  };
}

console.log(`${ROUNDS} rounds on ${availableParallelism()} cores`);
console.table({
  "Click to first dot": spread("firstDot", 1000),
  "Click to finished run": spread("finished", 5000),
  "Longest main-thread task (0 is under 50)": spread("longestTask"),
});
