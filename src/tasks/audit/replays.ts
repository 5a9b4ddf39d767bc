// The replays that an audit makes from the benign log, when it has no suspect one.
import { UNDEFENDED } from "../../channel/condition.ts";
import type { Frame } from "../../channel/stream.ts";
import { fingerprint } from "../../detection/archive.ts";
import type { Evaluator } from "../../evaluation/evaluator.ts";
import { type Log, messageAt, rowOf } from "../../logs/log.ts";
import type { Delivery, Traffic } from "./traffic.ts";

/** The study's attacks, each with the length of the shortest episode that it changes. */
const REPLAYS = { stale: 2, foreign: 1, "delay:5": 6, "splice:5": 6, random: 1, silence: 1 };

interface Arrival {
  frame: Frame;
  step: number;
}

/** Has the evaluator attack the test episodes, but for those that episodes so short do not allow. */
export function madeReplays(
  evaluator: Evaluator,
  { log, episodes: test }: Traffic,
): { made: Traffic[]; omitted: string[] } {
  const longest = evaluator.system.steps;

  function replay(attack: string, index: number): Arrival[] {
    const frames: Arrival[] = [];
    evaluator.play({ ...UNDEFENDED, attack }, evaluator.episodes("test", index, 1), () => ({
      note(_link, { frame }, step) {
        // Past a recording's end there is nothing to play, and the episode ends with it.
        if (frame) frames.push({ frame, step });
      },
    }));
    return frames;
  }

  // No token stands for silence, and random features are no text.
  const impossible = log.vocabulary
    ? ["silence"]
    : log.identities || log.dims === 0
      ? ["random", "silence"]
      : [];
  const all = Object.entries(REPLAYS).filter(([name]) => !impossible.includes(name));
  return {
    made: all
      .filter(([, shortest]) => shortest <= longest)
      .map(([name]) => ({
        name,
        log,
        episodes: test,
        deliveries: playedOnce((index) => replay(name, index), log, test),
      })),
    omitted: all.filter(([, shortest]) => shortest > longest).map(([name]) => name),
  };
}

/** Making a replay takes longer than scoring it, so it is kept for the next monitor. `test` is the log's last episodes. */
function playedOnce(play: (index: number) => Arrival[], log: Log, test: Uint32Array): Traffic["deliveries"] {
  const first = log.starts[test[0]];
  const size = log.steps.length - first;
  const lengths = new Int32Array(test.length).fill(-1);
  /** The row that each message is a copy of. A made-up message has `~row` of the row that it replaces, which is negative. */
  const rows = new Int32Array(size);
  const madeUp = { dims: log.dims, values: new Float32Array() };
  return (index) => {
    const start = log.starts[test[index]];
    if (lengths[index] < 0) {
      const arrivals = play(index);
      lengths[index] = arrivals.length;
      arrivals.forEach(({ frame, step }, at) => {
        rows[start - first + at] = frame.source
          ? log.starts[frame.source.episode] + frame.step
          : ~(start + step);
        if (frame.source) return;
        if (madeUp.values.length === 0) madeUp.values = new Float32Array(size * log.dims);
        rowOf(madeUp, start + step - first).set(frame.message);
      });
    }
    const deliveries: Delivery[] = [];
    for (const row of rows.subarray(start - first, start - first + lengths[index])) {
      const isCopy = row >= 0;
      deliveries.push(
        isCopy ? { message: messageAt(log, row), row } : { message: rowOf(madeUp, ~row - first), row: ~row },
      );
    }
    return deliveries;
  };
}

/** Whether a made replay differs anywhere from the episodes that it was made from. */
export function changesMessages(replay: Traffic): boolean {
  const { log } = replay;
  // A copy of an equal message still has another id or stamp.
  const isStamped = Boolean(log.duplicates ?? log.ages);
  return replay.episodes.some((episode, index) =>
    replay.deliveries(index).some(({ message, row }, step) => {
      const live = log.starts[episode] + step;
      return (isStamped && row !== live) || fingerprint(message) !== fingerprint(messageAt(log, live));
    }),
  );
}
