import { dot, type Markish, type SymbolType, text, type VectorShape, vector } from "@observablehq/plot";
import { textWidth } from "./chart.ts";

export interface KeyItem {
  label: string;
  color: string;
  symbol?: SymbolType;
  hollow?: boolean;
  /** Text in place of a symbol. */
  glyph?: string;
  /** A line through the symbol, or in its place. */
  line?: "across" | "upright";
  dash?: string;
}

const LINE_HEIGHT = 18;
const SWATCH = 20;

/** Plot's own spike goes there and back, which fills the gaps of a dash. */
const STROKE: VectorShape = {
  draw(path, length) {
    path.moveTo(0, 0);
    path.lineTo(0, -length);
  },
};

/**
 * A legend along the top of the SVG itself, so that it is saved with the figure.
 * Leave `height` free in the top margin.
 */
export function keyMarks(items: KeyItem[], width: number): { marks: Markish[]; height: number } {
  let left = 0;
  let line = 0;
  const marks = items.flatMap(({ label, color, symbol, hollow, glyph, line: stroke, dash }): Markish[] => {
    const room = SWATCH + 18 + textWidth(label);
    if (left > 0 && left + room - 14 > width) [left, line] = [0, line + 1];
    const [x, y] = [left + SWATCH / 2, (line + 0.5) * LINE_HEIGHT];
    left += room;
    const across = stroke === "across";
    return [
      stroke &&
        vector([0], {
          ...at(x, y),
          shape: STROKE,
          anchor: "middle",
          length: across ? SWATCH - 2 : 13,
          rotate: across ? 90 : 0,
          stroke: color,
          strokeWidth: 1.5,
          strokeDasharray: dash,
          strokeLinecap: "butt",
        }),
      symbol && dot([0], { ...at(x, y), symbol, r: 3, ...(hollow ? { stroke: color } : { fill: color }) }),
      glyph === undefined ? null : text([glyph], { ...at(x, y), fontWeight: 600 }),
      text([label], { ...at(x + SWATCH / 2 + 4, y), textAnchor: "start", lineAnchor: "middle" }),
    ];
  });
  return { marks, height: items.length > 0 ? (line + 1) * LINE_HEIGHT + 6 : 0 };
}

type Pixel = { value: number[]; scale: null };

/** A position in pixels from the figure's corner, whatever its scales. */
function at(x: number, y: number): { x: Pixel; y: Pixel; ariaHidden: string } {
  return { x: { value: [x], scale: null }, y: { value: [y], scale: null }, ariaHidden: "true" };
}
