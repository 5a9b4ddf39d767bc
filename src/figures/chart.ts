import { type PlotOptions, plot } from "@observablehq/plot";
import type { Publication, Row, RowKeys } from "../stats/rows.ts";

/** A figure that is not yet drawn, so that it needs no DOM and fits any width. */
export interface Chart {
  /** The stem of its file name. */
  name: string;
  title: string;
  /** How to read it. */
  caption: string;
  /** It loses labels or values in a paper's column. */
  isWide?: boolean;
  /** Must give one SVG: use `keyMarks`, not Plot's own legends and titles. */
  plot: (width: number) => PlotOptions;
  /** Given where the marks come from another copy of Plot, whose own `plot` must draw them. */
  render?: typeof plot;
}

/** The trials behind a mark. */
export interface Selection
  extends RowKeys,
    Partial<Pick<Row, "measure" | "mean" | "perTeam" | "teams" | "excluded">> {
  team?: number;
}

/** Gives the address of the trials behind a mark, if there are any. */
export type Linker = (selection: Selection) => string | undefined;

export interface FigureOptions {
  /** A shipped run's rows, drawn underneath. */
  baseline?: Row[];
  published?: Publication;
  /** The accuracy of guessing. */
  chance?: number;
  /** How many links a team has, if several. */
  links?: number;
  /** What to call a swept setting, such as "world.viewRadius". */
  fieldLabels?: Readonly<Record<string, string>>;
  link?: Linker;
}

/** A name such as "roc-knn:cusum" as any system and LaTeX take it. */
export function fileStem(name: string): string {
  return name.replaceAll(/[^\w-]/g, "-");
}

export const FONT_SIZE = 12;

/** A generous guess, since text cannot be measured before it is drawn. */
export function textWidth(text: string): number {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  return FONT_SIZE * (0.64 * text.length - 0.3 * count(/[ijlftr .,:·()[\]]/g) + 0.3 * count(/[mwMW]/g));
}

export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function draw(chart: Chart, width: number, document: Document): SVGSVGElement {
  const svg = (chart.render ?? plot)({
    width,
    document,
    style: { fontSize: `${FONT_SIZE}px`, fontFamily: "system-ui, sans-serif" },
    ...chart.plot(width),
  }) as SVGSVGElement;
  // Plot names its groups with aria-label, which ARIA forbids on an element with no role.
  for (const group of svg.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
  const links = svg.querySelectorAll("a");
  for (const link of links) link.setAttribute("aria-label", link.textContent);
  svg.setAttribute("role", links.length > 0 ? "group" : "img");
  svg.setAttribute("aria-label", chart.title);
  return svg;
}
