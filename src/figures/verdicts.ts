import type { Row } from "../study/summary.ts";
import { formatEstimate, formatLevel, formatNumber } from "./format.ts";
import { attackLabel, capitalised, defenseLabel, inSentence, monitorLabel, rowLabel } from "./labels.ts";
import { findRow } from "./rows.ts";

/** What a verdict says of its subject, by measure and verdict. */
const PREDICATES = new Map([
  ["harm HARM", "harms the teams"],
  ["harm NO HARM", "does no harm"],
  ["harm UNCLEAR", "may or may not harm the teams"],
  ["HELPS", "helps"],
  ["HURTS", "hurts"],
  ["NO CLEAR EFFECT", "has no clear effect"],
  ["FLAGS", "flags"],
  ["CANNOT FLAG", "cannot flag"],
  ["RANK ONLY", "can at best rank"],
  ["NULL", "is at chance on"],
  ["SEPARATES", "separates clean messages from"],
  ["REVERSED", "points the wrong way on"],
  ["INCONCLUSIVE", "is inconclusive on"],
]);

/** A row's verdict as a sentence, with its evidence. `rows` is the whole summary's. */
export function verdictSentence(row: Row, rows: Row[]): string {
  const predicate = PREDICATES.get(row.measure === "harm" ? `harm ${row.verdict}` : `${row.verdict}`);
  const attack = inSentence(attackLabel(row));
  const defense = inSentence(defenseLabel(row));
  const estimate = `${formatEstimate(row)}${row.low === null ? "" : ` (${formatLevel(row.level)} interval)`}`;
  const says = (subject: string, object: string, evidence: string): string => {
    if (predicate) return `${capitalised(subject)} ${predicate}${object}: ${evidence}.`;
    const topic = capitalised(`${subject}${row.measure === "auroc" ? " on" : ""}${object}`);
    return `${topic}: ${row.mean === null ? "no value" : evidence}. ${row.reason ?? ""}`.trim();
  };

  switch (row.measure) {
    case "harm":
      return says(attack, "", `success falls by ${estimate}`);
    case "defense-gain":
      return says(`the ${defense}`, ` under ${attack}`, `success changes by ${estimate}`);
    case "training-gain":
      return says(
        "blackout training",
        ` under ${attack} with the ${defense}`,
        `success changes by ${estimate}`,
      );
    case "auroc": {
      const rate = findRow(rows, "tpr", row);
      const caught = rate
        ? `, and at 1% false alarms it flags ${formatNumber(rate.mean)} of the episodes`
        : "";
      return says(`the monitor “${monitorLabel(row)}”`, ` ${attack}`, `AUROC is ${estimate}${caught}`);
    }
    default:
      return `${rowLabel(row)}: ${row.measure} is ${estimate}.`;
  }
}
