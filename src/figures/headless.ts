import { parseHTML } from "linkedom";
import type { Chart } from "./chart.ts";
import { standaloneSvg } from "./standalone.ts";

export function blankDocument(): Document {
  return parseHTML("<html></html>").document;
}

/** A figure as the text of an SVG file, where there is no browser. */
export function svgText(chart: Chart): string {
  return standaloneSvg(chart, blankDocument());
}
