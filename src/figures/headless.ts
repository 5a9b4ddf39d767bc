import { parseHTML } from "linkedom";
import type { Chart } from "./chart.ts";
import { standaloneSvg } from "./standalone.ts";

/** A figure as the text of an SVG file, where there is no browser. */
export function svgText(chart: Chart): string {
  return standaloneSvg(chart, parseHTML("<html></html>").document);
}
