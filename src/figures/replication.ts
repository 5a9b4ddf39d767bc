import { conditionLabel } from "../tasks/closed-loop/labels.ts";
import { published, publishedFor } from "../tasks/study/published.ts";
import type { Row, Summary } from "../tasks/summary.ts";
import { formatEstimate, formatNumber } from "./format.ts";
import { join, measureLabel, monitorLabel, teamsLabel } from "./labels.ts";
import { groupBy } from "./rows.ts";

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
  /** Null where our mean, or a verdict to set against theirs, does not exist. */
  agrees: boolean | null;
}

export const CREDIT = `Published values: ${published.source}.`;

/** Every row that the published study reports too, as text for a table. */
export function replications({ rows, plan }: Pick<Summary, "rows" | "plan">): Replication[] {
  const lines = rows.flatMap((row) => {
    const theirs = publishedFor(row, plan.task);
    if (!theirs) return [];
    const difference = row.mean === null ? null : row.mean - theirs.mean;
    const undecided = difference === null || (theirs.verdict && !row.verdict);
    const sameVerdict = !theirs.verdict || theirs.verdict === row.verdict;
    return {
      row,
      measure: measureLabel(row.measure),
      subject: join([conditionLabel(row), monitorLabel(row), row.training !== "blackout" && teamsLabel(row)]),
      published: formatEstimate({ mean: theirs.mean, low: theirs.low ?? null, high: theirs.high ?? null }),
      ours: formatEstimate(row),
      difference: formatNumber(difference).replace(/^(?=\d)(?!0\.000)/, "+"),
      publishedVerdict: theirs.verdict ?? "",
      ourVerdict: row.verdict === null ? "undefined" : (row.verdict ?? ""),
      agrees: undecided ? null : Math.abs(difference) <= TOLERANCE && sameVerdict,
    };
  });
  return [...groupBy(lines, ({ measure }) => measure).values()].flat();
}

export function agreementSentence(lines: Replication[]): string {
  const count = (agrees: boolean | null): number => lines.filter((line) => line.agrees === agrees).length;
  const undecided = count(null) > 0 ? ` ${count(null)} cannot be judged from this run.` : "";
  return `${count(true)} of ${lines.length} published values agree with ours: within ${TOLERANCE}, and with the same verdict where there is one.${undecided}`;
}

export function replicationMarkdown(summary: Summary): string {
  const lines = replications(summary);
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
    summary.departures.length > 0 && `Not the preregistered study. ${summary.departures.join(" ")}`,
    agreementSentence(lines),
    table.map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    CREDIT,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
