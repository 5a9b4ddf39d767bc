import { attackLabel } from "../evaluation/labels.ts";
import type { Row } from "../stats/rows.ts";
import { formatEstimate, formatLevel, formatNumber } from "./format.ts";
import { capitalised, defenseLabel, inSentence, measureLabel, monitorLabel, rowLabel } from "./labels.ts";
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

export interface Finding {
  /** The verdict as a sentence; without one, the question that stays open. */
  claim: string;
  /** The numbers that it rests on, and why there is no verdict if there is none. */
  evidence: string;
}

/** `rows` is the whole summary's. */
export function findingOf(row: Row, rows: Row[]): Finding {
  const predicate = PREDICATES.get(row.measure === "harm" ? `harm ${row.verdict}` : `${row.verdict}`);
  const attack = inSentence(attackLabel(row));
  const defense = inSentence(defenseLabel(row));
  const interval = row.low === null ? "" : ` (${formatLevel(row.level)} interval)`;
  const finding = (claim: string, question: string, quantity: string, more = ""): Finding => ({
    claim: predicate ? `${capitalised(claim)}.` : `${question}?`,
    evidence:
      `${row.mean === null ? "" : `${quantity} ${formatEstimate(row)}${interval}.${more}`} ${row.reason ?? ""}`.trim(),
  });
  const effect = (cause: string, setting: string): Finding =>
    finding(`${cause} ${predicate} ${setting}`, `Does ${cause} help ${setting}`, "Success changes by");

  switch (row.measure) {
    case "harm":
      return finding(`${attack} ${predicate}`, `Does ${attack} harm the teams`, "Success falls by");
    case "defense-gain":
      return effect(`the ${defense}`, `under ${attack}`);
    case "training-gain":
      return effect("blackout training", `under ${attack} with the ${defense}`);
    case "auroc": {
      const monitor = `the monitor “${monitorLabel(row)}”`;
      const rate = findRow(rows, "tpr", row)?.mean ?? null;
      const caught =
        rate === null
          ? ""
          : ` At 1% false alarms it flags ${formatNumber(100 * rate, 1)}% of attacked episodes.`;
      return finding(
        `${monitor} ${predicate} ${attack}`,
        `Can ${monitor} flag ${attack}`,
        "AUROC is",
        caught,
      );
    }
    default:
      return finding(`${rowLabel(row)} ${predicate}`, rowLabel(row), `${measureLabel(row.measure)} is`);
  }
}
