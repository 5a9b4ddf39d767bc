import { answerOf } from "../figures/answer.ts";
import { rowLabel } from "../figures/labels.ts";
import type { Row, RowKey } from "../stats/rows.ts";
import { partsOf } from "../tasks/parts.ts";
import type { Summary } from "../tasks/summary.ts";
import { type Plan, taskOf } from "../tasks/tasks.ts";

const MAX_ROWS = 24;

/** What a finished run prints: its answer, its headline measure by condition, any failed gate, and its digest. */
export function report(summary: Summary<Plan>, more: string[] = []): string {
  const lines = partsOf(summary).flatMap((part, index) => [
    ...(index > 0 ? [""] : []),
    ...(part.name ? [`${part.name}:`] : []),
    ...findings(part.summary, part.name ? [] : more),
  ]);
  return [...lines, `digest ${summary.digest}`, ""].join("\n");
}

function findings(summary: Summary<Plan>, more: string[]): string[] {
  const { plan, rows, gates } = summary;
  const {
    keys,
    measures: [measure],
  } = taskOf(plan);
  const headline = rows.filter((row) => row.measure === measure);
  const shown = headline.slice(0, MAX_ROWS);
  const hidden = headline.length - shown.length;
  const notes = [
    ...(hidden > 0 ? [`… and ${hidden} more in summary.json.`] : []),
    ...foundLines(summary),
    ...new Set(shown.flatMap((row) => (row.low === null && row.reason) || [])),
    ...gates
      .filter(({ passed }) => passed === false)
      .map(({ name, detail }) => `Failed gate, ${name}: ${detail}`),
  ];
  return [answerOf(summary, measure), "", ...tableOf(shown, keys), "", ...more, ...notes];
}

/** What `search` found against the first team. */
function foundLines({ replays = [] }: Summary<Plan>): string[] {
  return replays
    .filter(({ team }) => team === replays[0].team)
    .slice(0, MAX_ROWS)
    .map((replay) => `${rowLabel(replay)}, team ${replay.team}: ${replay.sentence}`);
}

export function tableOf(rows: Row[], possible: readonly RowKey[], always: RowKey[] = ["attack"]): string[] {
  const keys = possible.filter(
    (key) => always.includes(key) || rows.some((row) => row[key] !== rows[0][key]),
  );
  const fixed = (value: number | null): string => value?.toFixed(3) ?? "-";
  const cells = [
    [...keys, rows[0].measure, `${Math.round(rows[0].level * 100)}% interval`, "n"],
    ...rows.map((row) => [
      ...keys.map((key) => String(row[key] ?? "-")),
      fixed(row.mean),
      row.low === null ? "-" : `${fixed(row.low)} to ${fixed(row.high)}`,
      String(row.n),
    ]),
  ];
  const widths = cells[0].map((_, column) => Math.max(...cells.map((line) => line[column].length)));
  const pad = (cell: string, column: number): string =>
    column < keys.length ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((line) => line.map(pad).join("  "));
}
