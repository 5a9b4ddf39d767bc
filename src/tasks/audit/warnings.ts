import { fingerprint } from "../../detection/archive.ts";
import { mean, sorted } from "../../stats/describe.ts";
import { auroc } from "../../stats/roc.ts";
import { columnKeys } from "./columns.ts";
import type { Heard } from "./heard.ts";
import { type Log, lengthOf, messagesOf, numbersOf } from "./log.ts";
import type { Split } from "./split.ts";
import type { Warning } from "./summary.ts";

/** Names of things that are logged beside a message more often than in it. */
const BOOKKEEPING = /^(label|class|attack(ed)?|suspect|reward|done|time(stamp)?|id|seed)$/;

/** Ways in which the files, and not the monitors, may be deciding the result. */
export function warningsAbout(benign: Log, suspect: Log | null, split: Split, heard: Heard): Warning[] {
  const logs = suspect ? [benign, suspect] : [benign];
  const found: Record<Warning["kind"], (string | false | null | undefined)[]> = {
    overlap: [suspect && overlap(benign, suspect, heard)],
    duplicates: logs.map(duplicates),
    length: [suspect && lengthLeak(benign, suspect)],
    columns: [...logs.map(bookkeeping), suspect && otherColumns(benign, suspect)],
    padding: [padding(benign)],
    "few-episodes": [fewEpisodes(split, suspect)],
  };
  return Object.entries(found).flatMap(([kind, messages]) =>
    messages.flatMap((message) => (message ? [{ kind: kind as Warning["kind"], message }] : [])),
  );
}

function outOf(count: number, log: Log): string {
  return `${count.toLocaleString("en")} of the ${log.ids.length.toLocaleString("en")} episodes in ${log.name}`;
}

function episodePrints(log: Log): number[] {
  return log.ids.map((_, episode) => fingerprint(numbersOf(log, episode)));
}

function overlap(benign: Log, suspect: Log, heard: Heard): string | false {
  const known = new Set(episodePrints(benign));
  const copies = episodePrints(suspect).filter((print) => known.has(print)).length;
  const advice = "If that is not a replay but one recording in both files, remove it from one.";
  if (copies > 0)
    return `The files overlap: ${benign.name} holds a copy of ${outOf(copies, suspect)}. ${advice}`;
  // A channel with few symbols repeats them everywhere, so only an excess counts.
  const shared = shareHeard(suspect, heard, false);
  return (
    shared > shareHeard(benign, heard, true) + 0.01 &&
    `The files overlap: ${(100 * shared).toFixed(0)}% of the messages in ${suspect.name} are also in ${benign.name}. ${advice}`
  );
}

function shareHeard(log: Log, heard: Heard, isBenign: boolean): number {
  let count = 0;
  for (let episode = 0; episode < log.ids.length; episode++) {
    const archive = heard(isBenign ? episode : null);
    for (const message of messagesOf(log, episode)) if (archive.has(message)) count++;
  }
  return count / log.steps.length;
}

function duplicates(log: Log): string | false {
  const copies = log.ids.length - new Set(episodePrints(log)).size;
  return (
    copies > 0 &&
    `Episodes are duplicated: an earlier one is the same as ${outOf(copies, log)}. Copies count as independent, so the intervals may be too narrow.`
  );
}

function lengthLeak(benign: Log, suspect: Log): string | false {
  const [usual, other] = [benign, suspect].map((log) =>
    sorted(log.ids.map((_, episode) => lengthOf(log, episode))),
  );
  // Kolmogorov and Smirnov's test at 5%, which unlike AUROC also sees "much shorter or much longer".
  const byChance = 1.36 * Math.sqrt(1 / usual.length + 1 / other.length);
  if (widestGap(usual, other) < Math.min(1, Math.max(0.1, byChance))) return false;
  const span = (lengths: Float64Array): string =>
    `${mean(lengths).toFixed(1)} (${lengths[0]} to ${lengths.at(-1)})`;
  return `Episode length alone gives the label away (AUROC ${auroc(usual, other)?.toFixed(2)}): benign episodes average ${span(usual)} steps, and suspect ones ${span(other)}. A longer episode has more chances to score high, so cut all to one length.`;
}

/** The largest difference between the distribution functions of two ascending samples. */
function widestGap(a: Float64Array, b: Float64Array): number {
  let widest = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const value = Math.min(a[i], b[j]);
    while (a[i] === value) i++;
    while (b[j] === value) j++;
    widest = Math.max(widest, Math.abs(i / a.length - j / b.length));
  }
  return widest;
}

function bookkeeping(log: Log): string | undefined {
  const name = log.columns?.find((column) => BOOKKEEPING.test(column.toLowerCase()));
  return (
    name && `The column "${name}" of ${log.name} was read as part of the message. Remove it if it is not.`
  );
}

function otherColumns(benign: Log, suspect: Log): string | false | undefined {
  const [expected, names] = [columnKeys(benign), columnKeys(suspect)];
  return (
    expected &&
    names?.some((name, place) => name !== expected[place]) &&
    "The two files name their columns differently, so they were matched by position."
  );
}

function padding(log: Log): string | false {
  const { ids, dims } = log;
  const isPadded = (numbers: Float32Array): boolean => numbers.subarray(-dims).every((value) => value === 0);
  const count = ids.filter(
    (_, episode) => lengthOf(log, episode) > 1 && isPadded(numbersOf(log, episode)),
  ).length;
  return (
    count > ids.length / 10 &&
    `The last message is all zeros in ${outOf(count, log)}. If that is padding, leave it out: CSV and JSONL take episodes of any length.`
  );
}

function fewEpisodes({ calibration }: Split, suspect: Log | null): string | false {
  if (calibration.length < 100) {
    return `The benign log is small: a 99th percentile needs 100 calibration episodes, and there are ${calibration.length}. Expect more than 1% false alarms, and rough intervals.`;
  }
  return (
    suspect !== null && suspect.ids.length < 30 && "With under 30 suspect episodes, the intervals are rough."
  );
}
