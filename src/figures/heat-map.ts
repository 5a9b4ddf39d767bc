import { cell, type PlotOptions, text } from "@observablehq/plot";
import { measureNamed } from "../stats/measures.ts";
import type { Row } from "../stats/rows.ts";
import { type Linker, textWidth } from "./chart.ts";
import { formatEstimate, formatNumber } from "./format.ts";
import { rowLabel } from "./labels.ts";

export interface HeatCell {
  x: string;
  y: string;
  row: Row;
}

export interface HeatAxis {
  label: string | null;
  domain: string[];
}

/** Every cell prints its value, so the colour needs no legend. */
export function heatPlot(
  cells: HeatCell[],
  x: HeatAxis,
  y: HeatAxis,
  width: number,
  link?: Linker,
): PlotOptions {
  const top = Math.max(1, ...cells.map(({ row }) => row.mean ?? 0));
  const shade = ({ row }: HeatCell): number => Math.max(0, row.mean ?? 0) / top;
  const marginLeft = Math.max(...y.domain.map(textWidth)) + (y.label ? 36 : 10);
  const step = Math.min(110, Math.max(60, width - marginLeft) / x.domain.length);
  const longest = Math.max(...x.domain.map(textWidth));
  const slanted = longest > step;
  const marginBottom = (slanted ? longest * 0.55 + 16 : 24) + (x.label ? 20 : 0);
  // All the digits that a link carries, since rounding those again could give its reader another number.
  const printed = ({ row }: HeatCell): string =>
    step < textWidth("0.000")
      ? formatNumber(row.mean).replace(/^0(?=\.)|(?<=[1-9])\.000$/, "")
      : formatNumber(row.mean);
  const bare = { tickSize: 0, padding: 0.04, type: "band", labelAnchor: "center" } as const;
  return {
    height: 36 * y.domain.length + marginBottom + 4,
    marginTop: 4,
    marginLeft,
    marginRight: width - marginLeft - step * x.domain.length,
    marginBottom,
    x: { ...x, ...bare, tickRotate: slanted ? -30 : 0, labelOffset: marginBottom - 6 },
    y: { ...y, ...bare },
    color: {
      type: "linear",
      domain: [0, 1],
      scheme: measureNamed(cells[0].row.measure).moreIsWorse ? "oranges" : "blues",
    },
    marks: [
      cell(cells, {
        x: "x",
        y: "y",
        fill: shade,
        href: ({ row }: HeatCell) => link?.(row),
        title: ({ row }: HeatCell) => `${rowLabel(row)}: ${formatEstimate(row)}`,
      }),
      text(cells.every((item) => textWidth(printed(item)) <= step) ? cells : [], {
        x: "x",
        y: "y",
        text: printed,
        fill: { value: (item: HeatCell) => (shade(item) > 0.68 ? "#ffffff" : "#111111"), scale: null },
        fontVariant: "tabular-nums",
        pointerEvents: "none",
      }),
    ],
  };
}
