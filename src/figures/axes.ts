import { type Markish, type PlotOptions, type ScaleOptions, text } from "@observablehq/plot";
import { type KeyItem, keyMarks } from "./key.ts";

interface Axes {
  x: ScaleOptions;
  y: ScaleOptions & { label: string };
  key: KeyItem[];
  width: number;
  /** Of the plotting area. */
  height?: number;
}

/** Two named axes, both from 0 to 1 unless told otherwise, under a legend. */
export function axes({ x, y, key, width, height = 230 }: Axes, marks: Markish[]): PlotOptions {
  const legend = keyMarks(key, width);
  const marginTop = legend.height + 28;
  return {
    height: marginTop + height + 44,
    marginTop,
    marginBottom: 44,
    marginLeft: 38,
    marginRight: 16,
    x: {
      domain: [0, 1],
      ticks: width / 90,
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 38,
      ...x,
    },
    y: { domain: [0, 1], ticks: 5, grid: true, ...y, label: null },
    marks: [text([y.label], { frameAnchor: "top-left", dx: -38, dy: -24 }), marks, legend.marks],
  };
}
