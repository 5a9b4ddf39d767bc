// Shares an audit's scoring among threads. Each fits only the monitors that it scores with.
import { InputError, messageOf } from "../../core/input-error.ts";
import { sum } from "../../stats/describe.ts";
import { lengthOf } from "./log.ts";
import type { Job, Part, PartScores, Scorer } from "./scoring.ts";

/** A part has about this many numbers, and at most this many steps. */
const PART_NUMBERS = 2_000_000;
const PART_STEPS = 10_000;
/** A fit takes about as long as scoring this many steps. */
const FIT_IN_STEPS = 10_000;
/** About two seconds' work, in numbers scored. For less, starting threads takes longer than it saves. */
const LEAST_WORK = 30_000_000;
/** What a step costs besides its numbers. */
const STEP_WORK = 30;
/** Each thread holds a copy of the logs, and a fit on up to 5,000 steps in float64. */
const MOST_BYTES = 3e9;

interface Thread {
  api: { openAudit(job: Job): Promise<void>; scoreAudit(part: Part): Promise<PartScores> };
  crashed: Promise<never>;
  terminate(): void;
}

export interface Threads {
  cores: number;
  spawn(): Thread;
}

/** Calls `onScores` once for each part, in any order. A monitor that cannot be fitted gets one call, with the reason. */
export async function scoreAll(
  scorer: Scorer,
  onScores: (part: Part, scores: PartScores, done: number) => void,
  threads?: Threads,
): Promise<void> {
  const queues = scorer.job.benign.flatMap(({ dims }, sender) => {
    const steps = Math.min(PART_STEPS, PART_NUMBERS / dims);
    return scorer.monitors.map(({ name }) => ({
      parts: partsOf(scorer, sender, name, steps),
      steps,
      takers: 0,
    }));
  });
  const left = (): number => sum(queues.map(({ parts }) => parts.length));
  const total = left();

  async function work(score: (part: Part) => PartScores | Promise<PartScores>): Promise<void> {
    for (;;) {
      // First a monitor that nobody has begun. To join one costs a fit, so join only one that is far behind.
      const backlog = ({ parts, takers, steps }: (typeof queues)[number]): number =>
        (parts.length * steps) / takers;
      const queue =
        queues.find(({ parts, takers }) => parts.length > 0 && takers === 0) ??
        queues.filter((queue) => backlog(queue) > FIT_IN_STEPS).sort((a, b) => backlog(b) - backlog(a))[0];
      if (!queue) return;
      queue.takers++;
      for (let part; (part = queue.parts.pop()); ) {
        const scores = await score(part);
        if (typeof scores === "string") queue.parts.length = 0;
        onScores(part, scores, 1 - left() / total);
      }
    }
  }

  if (!threads || threads.cores < 2) return work((part) => scorer.score(part));
  const started = Array.from({ length: threads.cores }, () => threads.spawn());
  const crashes = started.map(({ crashed }) =>
    crashed.catch((error: unknown) => {
      throw new InputError(`A worker crashed (${messageOf(error)}). Try again with fewer workers.`);
    }),
  );
  const working = started.map(async ({ api }) => {
    await api.openAudit(scorer.job);
    await work((part) => api.scoreAudit(part));
  });
  try {
    await Promise.race([Promise.all(working), ...crashes]);
  } finally {
    for (const thread of started) thread.terminate();
  }
}

function partsOf(scorer: Scorer, sender: number, monitor: string, most: number): Part[] {
  return scorer.design(sender).sets.flatMap(({ log, episodes }, set) => {
    const parts: Part[] = [];
    for (let from = 0, to = 1, steps = 0; to <= episodes.length; to++) {
      steps += lengthOf(log, episodes[to - 1]);
      if (steps < most && to < episodes.length) continue;
      parts.push({ sender, monitor, set, from, to });
      [from, steps] = [to, 0];
    }
    return parts;
  });
}

/** The most threads that are worth starting, and that memory allows. */
export function usefulThreads({ job: { benign, suspect }, monitors }: Scorer): number {
  const logs = [...benign, ...(suspect ?? [])];
  const numbers = sum(logs.map(({ values, context }) => values.length + context.values.length));
  // The made replays are twice as many steps as the log.
  const work =
    (numbers + STEP_WORK * sum(logs.map(({ steps }) => steps.length))) * monitors.length * (suspect ? 1 : 2);
  const bytes = 4 * numbers + 8 * 5000 * benign[0].dims;
  return Math.floor(Math.min((2 * work) / LEAST_WORK, MOST_BYTES / bytes));
}
