import { axisX, gridX, type Markish, type PlotOptions, rect, ruleX, text } from "@observablehq/plot";
import { range } from "../stats/describe.ts";
import { textWidth, wrap } from "./chart.ts";
import { INK, MUTED } from "./colors.ts";
import { type KeyItem, keyMarks } from "./key.ts";

/** One labelled row of a figure whose rows share a horizontal axis. */
export interface Lane {
  label: string;
  /** A heading over this lane and its neighbours of the same group. */
  group?: string;
  /** Printed at the right edge. */
  value?: string;
  href?: string;
  /** Where the figure's rule stands in this lane, if not at its `value`. */
  rule?: number | null;
}

export interface LaneOptions {
  axis: string;
  domain: [number, number];
  log?: boolean;
  key: KeyItem[];
  /** A dashed reference, such as chance. */
  rule?: { value: number | null; label: string };
  /** As wide as any lane's `value` can become, so that nothing moves while results arrive. */
  widestValue?: string;
  /** Shows the heading even if there is only one group. */
  headed?: boolean;
}

const STRIP = 30;
const TEXT_LINE = 16;

type TextLine = { text: string; y: number };

/** The channels of a mark that reaches this far above and below its lane's middle. */
export function band(reach: number): Record<"y1" | "y2", (lane: { y: number }) => number> {
  return { y1: ({ y }) => y - reach, y2: ({ y }) => y + reach };
}

/**
 * Lays lanes out top to bottom; `marksOf` gets them with `y`, their middle in pixels.
 * Labels stand beside the lanes where there is room, and above them where there is not.
 */
export function lanePlot<Item extends Lane>(
  lanes: Item[],
  { axis, domain, log, key, rule, widestValue = "", headed }: LaneOptions,
  width: number,
  marksOf: (placed: (Item & { y: number })[]) => Markish[],
): PlotOptions {
  const labelWidth = Math.max(0, ...lanes.map(({ label }) => textWidth(label))) + 16;
  const valueWidth = textWidth(widestValue) + 14;
  const beside = width - labelWidth - valueWidth > Math.max(240, width * 0.42);
  const [marginLeft, marginRight] = beside ? [labelWidth, valueWidth] : [12, 12];
  const legend = keyMarks(key, width);
  const marginTop = legend.height + (rule ? TEXT_LINE : 0);

  headed ||= new Set(lanes.map(({ group }) => group)).size > 1;
  // Each line of text, with the height of its middle.
  const headings: TextLine[] = [];
  const labels: TextLine[] = [];
  const values: TextLine[] = [];
  let bottom = marginTop;
  const nextLine = (text: string): TextLine => ({ text, y: (bottom += TEXT_LINE) - 7 });
  const placed = lanes.map((lane, index) => {
    const { label, group = "", value = "" } = lane;
    if (headed && (index === 0 || lane.group !== lanes[index - 1].group)) {
      bottom += 8;
      headings.push(...wrap(group, width * 0.88).map(nextLine));
      bottom += 2;
    }
    const lines = beside ? [{ text: label, y: bottom + STRIP / 2 }] : wrap(label, width).map(nextLine);
    const last = lines[lines.length - 1];
    const crowded = !beside && widestValue && textWidth(last.text) + valueWidth > width;
    labels.push(...lines);
    values.push(crowded ? nextLine(value) : { text: value, y: last.y });
    bottom += STRIP;
    return { ...lane, y: bottom - STRIP / 2 };
  });

  const left = { frameAnchor: "left", dx: -marginLeft, y: "y", text: "text" } as const;
  const tickCount = Math.min(10, Math.floor((width - marginLeft - marginRight) / 70));
  const ticks = log ? powersOfTen(domain, tickCount) : tickCount;
  const rules = placed.flatMap((lane) => {
    const x = lane.rule === undefined ? rule?.value : lane.rule;
    return typeof x === "number" ? { x, y: lane.y } : [];
  });
  const strips = band(STRIP / 2);
  return {
    height: bottom + 44,
    marginTop,
    marginBottom: 44,
    marginLeft,
    marginRight,
    x: { domain, type: log ? "log" : "linear", clamp: true },
    y: { type: "identity", axis: null },
    marks: [
      gridX({ ticks, strokeOpacity: 0.07 }),
      axisX({
        ticks,
        tickFormat: log ? (tick: number) => String(tick) : undefined,
        label: axis,
        labelAnchor: "center",
        labelArrow: "none",
        labelOffset: 38,
      }),
      rect(placed, {
        ...strips,
        inset: 1,
        fill: INK,
        fillOpacity: 0.035,
        href: "href",
        title: ({ label, group, value }: Lane) => [group, label, value].filter(Boolean).join(": "),
      }),
      ruleX(rules, { ...strips, x: "x", stroke: MUTED, strokeDasharray: "3 3", pointerEvents: "none" }),
      text(rules.slice(0, 1), {
        x: "x",
        y: () => (beside ? placed[0].y - STRIP / 2 : marginTop) - 8,
        text: () => rule?.label,
        fill: MUTED,
      }),
      text(headings, { ...left, fontWeight: 600 }),
      text(labels, left),
      text(values, {
        ...left,
        frameAnchor: "right",
        dx: marginRight,
        fill: MUTED,
        fontVariant: "tabular-nums",
      }),
      marksOf(placed),
      legend.marks,
    ],
  };
}

function powersOfTen([least, most]: [number, number], count: number): number[] {
  const [first, last] = [Math.ceil(Math.log10(least)), Math.floor(Math.log10(most))];
  const stride = Math.ceil((last - first + 1) / Math.max(2, count));
  return range(last - first + 1)
    .filter((place) => place % stride === 0)
    .map((place) => Number(`1e${first + place}`));
}
