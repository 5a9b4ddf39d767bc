import type { Row, RowKeys, Summary } from "../tasks/summary.ts";

const MAX_ROWS = 24;
const HEADLINES = ["success", "accuracy"];
const KEYS = [
  ...(["training", "setting", "channel", "variant", "attack", "defense"] as const),
  ...(["fallback", "alarm", "loss", "jitter"] as const),
] satisfies (keyof RowKeys)[];

/** What a finished run prints: its headline measure by condition, any failed gate, and its digest. */
export function report({ rows, gates, digest }: Summary): string {
  const measure = HEADLINES.find((name) => rows.some((row) => row.measure === name));
  const headline = rows.filter((row) => row.measure === measure);
  const shown = headline.slice(0, MAX_ROWS);
  const hidden = headline.length - shown.length;
  const notes = [
    ...(hidden > 0 ? [`… and ${hidden} more in summary.json.`] : []),
    ...new Set(shown.flatMap((row) => (row.low === null && row.reason) || [])),
    ...gates
      .filter(({ passed }) => passed === false)
      .map(({ name, detail }) => `Failed gate, ${name}: ${detail}`),
  ];
  return [...(shown.length > 0 ? tableOf(shown) : []), "", ...notes, `digest ${digest}`, ""].join("\n");
}

function tableOf(rows: Row[]): string[] {
  const keys = KEYS.filter((key) => key === "attack" || rows.some((row) => row[key] !== rows[0][key]));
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
