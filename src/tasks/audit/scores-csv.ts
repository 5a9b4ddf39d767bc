import Papa from "papaparse";
import type { Audit } from "./audit.ts";

const ROWS_PER_PART = 10_000;

/** scores.csv: a row for every episode, with the set that it is in. Fit and donor episodes have no scores. */
export function scoresCsv({ summary, unscored, scored }: Audit): Blob {
  const monitors = Object.keys(summary.thresholds);
  const thresholds = Object.values(summary.thresholds);
  const parts = [
    csvLines([["format", "set", "episode", ...monitors, ...monitors.map((name) => `flagged.${name}`)]]),
  ];
  for (const { traffic, scores } of [...unscored.map((traffic) => ({ traffic, scores: null })), ...scored]) {
    const cellsOf = (index: number): unknown[] =>
      scores
        ? [
            ...scores.map((all) => all[index]),
            ...scores.map((all, monitor) => all[index] > thresholds[monitor]),
          ]
        : Array(2 * monitors.length).fill(null);
    for (let start = 0; start < traffic.episodes.length; start += ROWS_PER_PART) {
      const episodes = traffic.episodes.subarray(start, start + ROWS_PER_PART);
      parts.push(
        csvLines(
          Array.from(episodes, (episode, i) => [
            1,
            traffic.name,
            traffic.log.ids[episode],
            ...cellsOf(start + i),
          ]),
        ),
      );
    }
  }
  return new Blob(parts, { type: "text/csv" });
}

function csvLines(rows: unknown[][]): string {
  // An id is the user's text, which a spreadsheet must not take for a formula.
  return `${Papa.unparse(rows, { escapeFormulae: /^(?!-\d+$)[=+\-@\t\r]/ })}\r\n`;
}
