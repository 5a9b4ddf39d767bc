import { counted, listed } from "../../core/words.ts";
import { trafficLabel, wireMonitorLabel } from "../../evaluation/labels.ts";
import type { Row } from "../../stats/rows.ts";
import { LEAST_EPISODES } from "./detection.ts";
import { type Alarm, type Alarms, type AuditSummary, ofSender, type Warning } from "./summary.ts";

/** Below this p-value, the alarms are said to be more than chance explains. */
const SIGNIFICANCE = 0.01;
const MOST_NAMED = 5;

export interface Answer {
  attack: string;
  /** Whether some monitor flags it; null with too few episodes to say, or nothing to notice. */
  noticed: boolean | null;
  sentence: string;
  monitors: { auroc: Row; tpr: Row }[];
}

/** For each attack, the answer to "would my monitors notice?". The summary is one sender's: see `ofSender`. */
export function answersOf({ rows, suspect, senders: [{ unchanged }] }: AuditSummary): Answer[] {
  const aurocs = rows.filter(({ measure }) => measure === "auroc");
  const tprs = rows.filter(({ measure }) => measure === "tpr");
  return [...new Set(aurocs.map(({ attack = "" }) => attack))].map((attack) => {
    const monitors = aurocs.flatMap((auroc, place) =>
      auroc.attack === attack ? [{ auroc, tpr: tprs[place] }] : [],
    );
    if (unchanged.includes(attack)) {
      return {
        attack,
        noticed: null,
        sentence: "It changes no message, so there is nothing to notice.",
        monitors,
      };
    }
    const verdicts = monitors.map(({ auroc }) => auroc.verdict);
    const noticed = verdicts.includes(null) ? null : verdicts.includes("FLAGS");
    const sentence = sentenceOf(
      monitors.map(({ auroc }) => auroc),
      suspect !== null,
    );
    return { attack, noticed, sentence, monitors };
  });
}

/** The whole audit's answer. Senders of whom the same holds share a paragraph. */
export function auditAnswers(summary: AuditSummary): string[] {
  const senders = new Map<string, string[]>();
  const byFindings = summary.senders.toSorted((a, b) => concern(b.alarms) - concern(a.alarms));
  for (const { sender } of byFindings) {
    const answer = senderAnswer(ofSender(summary, sender));
    senders.set(answer, [...(senders.get(answer) ?? []), String(sender)]);
  }
  return Array.from(senders, ([answer, names]) =>
    summary.senders.length > 1
      ? `${names.length > 1 ? "Senders" : "Sender"} ${listed(names)}: ${answer}`
      : answer,
  );
}

function concern(alarms: Alarms | null): number {
  return alarms ? alarms.standouts + 1 - alarms.pValue : 0;
}

function senderAnswer(summary: AuditSummary): string {
  const [{ isConstant, split, alarms, unchanged }] = summary.senders;
  if (isConstant) return "The sender always says the same, so there is nothing to audit.";
  if (split.test < LEAST_EPISODES) {
    const parts = summary.suspect ? 3 : 4;
    return `Too few episodes for any verdict: that takes ${parts * LEAST_EPISODES} benign ones, so that ${LEAST_EPISODES} are left to test on.`;
  }
  if (alarms) return alarmAnswer(alarms);
  const answers = answersOf(summary);
  const named = (noticed: boolean, type: Intl.ListFormatType): string =>
    listed(
      answers
        .filter((answer) => answer.noticed === noticed)
        .map(({ attack }) => trafficLabel(attack).toLowerCase()),
      Infinity,
      type,
    );
  const [flagged, missed] = [named(true, "conjunction"), named(false, "disjunction")];
  // By construction, since a made replay is an exact copy.
  const copies = answers.filter(
    ({ noticed, monitors }) =>
      noticed && monitors.every(({ auroc }) => auroc.verdict !== "FLAGS" || auroc.monitor === "repeat"),
  );
  return [
    ...unchanged.map((attack) => `${trafficLabel(attack)} changes no message.`),
    flagged && `A monitor would flag ${flagged}${missed ? `, but none would reliably flag ${missed}` : ""}.`,
    !flagged && missed && `No monitor would reliably flag ${missed}.`,
    copies.length > 0 &&
      `For ${listed(copies.map(({ attack }) => trafficLabel(attack).toLowerCase()))}, that is only the repeat check, which the least noise defeats.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function alarmAnswer({ episodes, raised, expected, pValue, standouts, top }: Alarms): string {
  const chance = `chance would give about ${expected.toLocaleString("en", { maximumSignificantDigits: 2 })}`;
  const all = counted(episodes, "suspect episode");
  if (raised === 0) return `No alarm was raised in ${all}; ${chance}.`;
  const count = `${raised.toLocaleString("en")} of ${all} raised an alarm, where ${chance}`;
  const isMore = pValue < SIGNIFICANCE;
  if (standouts === 0)
    return `${count}. ${isMore ? "That is more than chance explains." : "Chance could explain that, and none stands out."}`;
  const ids = top.slice(0, Math.min(standouts, MOST_NAMED)).map(({ episode }) => episode);
  const names = listed(
    standouts > ids.length ? [...ids, `${(standouts - ids.length).toLocaleString("en")} more`] : ids,
  );
  const who = standouts > 1 ? `${standouts.toLocaleString("en")} episodes stand out` : "1 episode stands out";
  return `${who}, far above every benign one: ${names}. In all, ${count}.`;
}

function sentenceOf(aurocs: Row[], isSuspectLog: boolean): string {
  const named = (isWanted: (verdict: Row["verdict"]) => boolean): string =>
    listed(aurocs.filter(({ verdict }) => isWanted(verdict)).map(({ monitor }) => wireMonitorLabel(monitor)));
  if (aurocs.some(({ verdict }) => verdict === null)) return "Too few episodes for a verdict.";
  const [flagging, others] = [
    named((verdict) => verdict === "FLAGS"),
    named((verdict) => verdict !== "FLAGS"),
  ];
  if (flagging) return others ? `Flagged by ${flagging}, but not by ${others}.` : "Flagged by every monitor.";
  if (isSuspectLog) return "Taken as a whole, it is not flagged. A few odd episodes would not change that.";
  return aurocs.every(({ verdict }) => verdict === "CANNOT FLAG")
    ? "No monitor can flag it."
    : "No monitor flags it reliably.";
}

export const EXCESS_MEANING =
  "Excess is how far an episode scores above the median benign one, where the highest benign one is 1.";

export function alarmMonitors({ monitors }: Alarm): string {
  return monitors.map((name) => wireMonitorLabel(name)).join(", ");
}

/** Each warning once, with the senders that it is about. */
export function warningTexts({ warnings, senders }: AuditSummary): string[] {
  const about = new Map<string, Warning["sender"][]>();
  for (const { message, sender } of warnings) about.set(message, [...(about.get(message) ?? []), sender]);
  return Array.from(about, ([message, own]) =>
    own[0] === undefined || own.length === senders.length
      ? message
      : `Sender ${listed(own.map(String))}: ${message}`,
  );
}

/** The notes that are not already in a file's `reading`. */
export function methodNotes({ notes, benign, suspect }: AuditSummary): string[] {
  const told = [benign, suspect].flatMap(
    (facts) => facts?.reading.map((sentence) => `${facts.name}: ${sentence}`) ?? [],
  );
  return notes.filter((note) => !told.includes(note));
}

export function splitSentence({ suspect, split }: AuditSummary): string {
  const [fit, calibration, test, donor] = [split.fit, split.calibration, split.test, split.donor].map(
    (count) => count.toLocaleString("en"),
  );
  const parts = `Of the benign episodes, ${fit} fit the monitors, ${calibration} set their thresholds, and ${test} test them.`;
  return suspect ? parts : `${parts} The other ${donor} are the attacker's recordings.`;
}
