import type { Row } from "../../stats/rows.ts";
import { FAMILY_LEVEL } from "../study/verdicts.ts";
import type { Sentence, Sentences } from "./methods.ts";

export const STUDY_VERDICTS: Sentence = [
  "Verdicts follow the rules of the published study",
  { cite: "symbolon2026" },
  ".",
];

/** How `rowOverTeams` makes its rows. */
export function statisticsOverTeams(rows: Row[]): Sentences {
  const hasFamily = rows.some(({ level, low }) => level === FAMILY_LEVEL && low !== null);
  return [
    "Each measure was computed for each team, and differences are paired by team. We give the mean over teams with a 95% Student t interval, cut to the values that the measure can take.",
    hasFamily && "Where a table gives a level of 98.75%, that is 95% shared among a family of four.",
    rows.some(({ verdict }) => verdict) && STUDY_VERDICTS,
  ];
}
