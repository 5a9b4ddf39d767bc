import type { Publication, Row } from "../stats/rows.ts";
import { conditionLabel } from "../evaluation/labels.ts";
import { DASH, formatEstimate, formatNumber } from "./format.ts";
import { join, measureLabel, monitorLabel, teamsLabel } from "./labels.ts";
import { distinct, findRow, groupBy } from "./rows.ts";

/** How far our mean may lie from the published one and still count as agreeing. */
export const TOLERANCE = 0.03;

export interface Replication {
  row: Row;
  measure: string;
  subject: string;
  published: string;
  ours: string;
  difference: string;
  publishedVerdict: string;
  ourVerdict: string;
  /** Null where it is not judged: our row rests on too little, or lacks a mean or a verdict to set against theirs. */
  agrees: boolean | null;
  whyUnjudged?: string;
}

export function credit({ source }: Publication): string {
  return `Published values: ${source}.`;
}

/** Every row that the published study reports too, as text for a table. */
export function replications(rows: Row[], published: Publication): Replication[] {
  const lines = rows.flatMap((row) => {
    const theirs = findRow(published.rows, row.measure, row);
    if (!theirs) return [];
    const difference = row.mean === null ? null : row.mean - theirs.mean;
    const undecided = difference === null || theirs.unjudged || (theirs.verdict && !row.verdict);
    const sameVerdict = !theirs.verdict || theirs.verdict === row.verdict;
    return {
      row,
      measure: measureLabel(row.measure),
      subject: join([conditionLabel(row), monitorLabel(row), row.training !== "blackout" && teamsLabel(row)]),
      published: formatEstimate({ mean: theirs.mean, low: theirs.low ?? null, high: theirs.high ?? null }),
      ours: formatEstimate(row),
      difference: formatNumber(difference).replace(/^(?=\d)(?!0\.000)/, "+"),
      publishedVerdict: theirs.verdict ?? "",
      ourVerdict: row.verdict === null ? DASH : (row.verdict ?? ""),
      agrees: undecided ? null : Math.abs(difference) <= TOLERANCE && sameVerdict,
      ...(undecided && { whyUnjudged: (row.mean !== null && theirs.unjudged) || row.reason }),
    };
  });
  return [...groupBy(lines, ({ measure }) => measure).values()].flat();
}

export function agreementSentence(lines: Replication[]): string {
  const judged = lines.filter(({ agrees }) => agrees !== null);
  const reasons = distinct(lines, ({ whyUnjudged }) => whyUnjudged).join(" ");
  if (judged.length === 0) return `This run is not judged against the published values. ${reasons}`;
  const others = lines.length - judged.length;
  const rest = others > 0 ? ` Another ${others === 1 ? "is" : `${others} are`} not judged. ${reasons}` : "";
  return `${judged.filter(({ agrees }) => agrees).length} of ${judged.length} published values agree with ours: within ${TOLERANCE}, and with the same verdict where there is one.${rest}`;
}

export function replicationMarkdown(rows: Row[], published: Publication, departures: string[]): string {
  const lines = replications(rows, published);
  const table = [
    ["Measure", "Condition", "Published", "Ours", "Difference", "Published verdict", "Our verdict"],
    ["---", "---", "---", "---", "---:", "---", "---"],
    ...lines.map((line) => [
      line.measure,
      line.subject,
      line.published,
      line.ours,
      line.agrees === false ? `**${line.difference}** (differs)` : line.difference,
      line.publishedVerdict,
      line.ourVerdict,
    ]),
  ];
  const paragraphs = [
    departures.length > 0 && `Not the preregistered study. ${departures.join(" ")}`,
    agreementSentence(lines),
    table.map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    credit(published),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
