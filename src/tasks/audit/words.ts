import { trafficLabel, wireMonitorLabel } from "../../evaluation/labels.ts";
import type { Row } from "../../stats/rows.ts";
import type { AuditSummary } from "./summary.ts";

export interface Answer {
  attack: string;
  /** Whether some monitor flags it; null with too few episodes to say. */
  noticed: boolean | null;
  sentence: string;
  monitors: { auroc: Row; tpr: Row }[];
}

/** For each attack, the answer to "would my monitors notice?". */
export function answersOf({ rows }: AuditSummary): Answer[] {
  const aurocs = rows.filter(({ measure }) => measure === "auroc");
  const tprs = rows.filter(({ measure }) => measure === "tpr");
  return [...new Set(aurocs.map(({ attack = "" }) => attack))].map((attack) => {
    const monitors = aurocs.flatMap((auroc, place) =>
      auroc.attack === attack ? [{ auroc, tpr: tprs[place] }] : [],
    );
    const verdicts = monitors.map(({ auroc }) => auroc.verdict);
    const noticed = verdicts.includes(null) ? null : verdicts.includes("FLAGS");
    const sentence = sentenceOf(monitors.map(({ auroc }) => auroc));
    return { attack, noticed, sentence, monitors };
  });
}

/** The whole audit's answer in one sentence. */
export function auditAnswer(summary: AuditSummary): string {
  const answers = answersOf(summary);
  const unjudged = summary.rows.find(({ verdict }) => verdict === null);
  if (unjudged) return `The logs are too small to say. ${unjudged.reason}`;
  if (summary.suspect) {
    return answers[0].noticed
      ? "At least one monitor tells the suspect log from the benign one."
      : "No monitor reliably tells the suspect log from the benign one.";
  }
  const named = (noticed: boolean, type: Intl.ListFormatType): string =>
    new Intl.ListFormat("en-GB", { type }).format(
      answers
        .filter((answer) => answer.noticed === noticed)
        .map(({ attack }) => trafficLabel(attack).toLowerCase()),
    );
  const [flagged, missed] = [named(true, "conjunction"), named(false, "disjunction")];
  if (!flagged) return `No monitor would reliably flag ${missed}.`;
  return `A monitor would flag ${flagged}${missed ? `, but none would reliably flag ${missed}` : ""}.`;
}

function sentenceOf(aurocs: Row[]): string {
  const named = (isWanted: (verdict: Row["verdict"]) => boolean): string =>
    new Intl.ListFormat("en-GB").format(
      aurocs.filter(({ verdict }) => isWanted(verdict)).map(({ monitor }) => wireMonitorLabel(monitor)),
    );
  if (aurocs.some(({ verdict }) => verdict === null)) return "Too few episodes for a verdict.";
  const [flagging, others] = [
    named((verdict) => verdict === "FLAGS"),
    named((verdict) => verdict !== "FLAGS"),
  ];
  if (flagging) return others ? `Flagged by ${flagging}, but not by ${others}.` : "Flagged by every monitor.";
  return aurocs.every(({ verdict }) => verdict === "CANNOT FLAG")
    ? "No monitor can flag it."
    : "No monitor flags it reliably.";
}
