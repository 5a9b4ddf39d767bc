import { type FigureOptions, fileStem } from "./chart.ts";
import { svgText } from "./headless.ts";
import { replicationMarkdown } from "./replication.ts";
import { type Results, reportFigures } from "./report.ts";

/** The text of each file that goes beside a summary.json, by name. */
export function reportFiles(summary: Results, options: FigureOptions = {}): Map<string, string> {
  const note = summary.departures.length > 0 ? " Exploratory: not the preregistered study." : "";
  const files = new Map(
    reportFigures(summary, options).map((chart) => [
      `${fileStem(chart.name)}.svg`,
      svgText({ ...chart, caption: chart.caption + note }),
    ]),
  );
  const { published } = options;
  if (published?.rows.length)
    files.set("replication.md", replicationMarkdown(summary.rows, published, summary.departures));
  return files;
}
