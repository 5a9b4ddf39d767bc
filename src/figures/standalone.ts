import { type Chart, draw, FONT_SIZE, textWidth, wrap } from "./chart.ts";
import { inLightTheme } from "./colors.ts";

const SVG = "http://www.w3.org/2000/svg";
const XLINK = "http://www.w3.org/1999/xlink";
/** The same whatever the screen, so that a figure saved on a phone suits a paper. */
const WIDTH = 800;
const PADDING = 20;
const LINE_HEIGHT = 16;
const SWATCH_GAP = 6;
const INK = "#1a1d23";

/** A figure as a file: with its title and caption, on white, needing no style sheet and linking nowhere. */
export function standaloneSvg(chart: Chart, document: Document): string {
  const figure: Element = draw(chart, WIDTH, document);
  for (const link of figure.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  // A colour ramp is an image with an `xlink:href`, whose prefix `outerHTML` does not declare.
  for (const image of figure.querySelectorAll("image")) image.setAttribute("xmlns:xlink", XLINK);
  // Plot wraps a plot that has a legend, a title or a caption in HTML, which an SVG file cannot show.
  const parts = figure.localName === "svg" ? [figure] : [...figure.children];

  const page = document.createElementNS(SVG, "svg");
  add(page, "title", {}, chart.title);
  const background = add(page, "rect", {});
  add(page, "text", { x: PADDING, y: PADDING + 12, "font-size": 15, "font-weight": 600 }, chart.title);
  let top = PADDING + 26;
  for (const part of parts) top = addPart(page, part, top);
  const bottom = addText(page, chart.caption, top);

  const widest = Math.max(WIDTH, ...parts.map((part) => sizeOf(part).width));
  const size = { width: widest + 2 * PADDING, height: bottom + PADDING };
  set(background, { ...size, fill: "#ffffff" });
  set(page, {
    xmlns: SVG,
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    color: INK,
    fill: INK,
    "font-family": "system-ui, sans-serif",
  });
  return `${inLightTheme(page.outerHTML).replaceAll("&nbsp;", " ")}\n`;
}

/** The plot alone, for a document that sets its caption. All of its look is in its elements' own attributes. */
export function bareSvg(chart: Chart, width: number, document: Document): SVGSVGElement {
  const svg = draw(chart, width, document);
  svg.removeAttribute("style");
  for (const element of svg.querySelectorAll("*")) {
    for (const name of ["fill", "stroke"]) {
      const paint = element.getAttribute(name);
      if (paint) element.setAttribute(name, inLightTheme(paint));
    }
  }
  const background = add(svg, "rect", { ...sizeOf(svg), fill: "#ffffff" });
  svg.insertBefore(background, svg.firstChild);
  set(svg, {
    xmlns: SVG,
    color: INK,
    "font-size": FONT_SIZE,
    "font-family": "Arimo, Arial, Helvetica, sans-serif",
  });
  return svg;
}

/** Like `addText` and `addSwatches`, returns the bottom of what it adds. */
function addPart(page: Element, part: Element, top: number): number {
  if (part.localName === "svg") {
    addDrawing(page, part, PADDING, top);
    return top + sizeOf(part).height;
  }
  const swatches = [...part.querySelectorAll("svg")];
  return swatches.length > 0 ? addSwatches(page, swatches, top) : addText(page, part.textContent, top) + 8;
}

function addText(page: Element, text: string, top: number): number {
  let y = top;
  for (const line of wrap(text, WIDTH)) {
    y += LINE_HEIGHT;
    add(page, "text", { x: PADDING, y, "font-size": 12, fill: "#5f6672" }, line);
  }
  return y;
}

/** A legend of colours or symbols, in as many lines as it needs. A swatch's label is the text beside it. */
function addSwatches(page: Element, swatches: Element[], top: number): number {
  const lineHeight = sizeOf(swatches[0]).height + SWATCH_GAP;
  let [x, y] = [PADDING, top];
  for (const swatch of swatches) {
    const label = swatch.parentElement?.textContent ?? "";
    const { width, height } = sizeOf(swatch);
    const length = width + SWATCH_GAP + textWidth(label);
    if (x > PADDING && x + length > PADDING + WIDTH) [x, y] = [PADDING, y + lineHeight];
    addDrawing(page, swatch, x, y);
    add(page, "text", { x: x + width + SWATCH_GAP, y: y + height / 2 + 4, "font-size": 12 }, label);
    x += length + 2 * SWATCH_GAP;
  }
  return y + lineHeight;
}

function addDrawing(page: Element, svg: Element, x: number, y: number): void {
  svg.setAttribute("overflow", "visible");
  add(page, "g", { transform: `translate(${x},${y})` }).append(svg);
}

function sizeOf(element: Element): { width: number; height: number } {
  return { width: Number(element.getAttribute("width")), height: Number(element.getAttribute("height")) };
}

type Attributes = Record<string, string | number>;

function set(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

function add(parent: Element, tag: string, attributes: Attributes, text = ""): Element {
  const element = parent.appendChild(parent.ownerDocument.createElementNS(SVG, tag));
  set(element, attributes);
  element.textContent = text;
  return element;
}
