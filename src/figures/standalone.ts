import { type Chart, draw, wrap } from "./chart.ts";
import { inLightTheme } from "./colors.ts";

const SVG = "http://www.w3.org/2000/svg";
/** The same whatever the screen, so that a figure saved on a phone suits a paper. */
const WIDTH = 800;
const PADDING = 20;

/** A figure as a file: with its title and caption, on white, needing no style sheet and linking nowhere. */
export function standaloneSvg(chart: Chart, document: Document): string {
  const figure = draw(chart, WIDTH, document);
  for (const link of figure.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  const add = (
    parent: Node,
    tag: string,
    attributes: Record<string, string | number>,
    text = "",
  ): Element => {
    const element = parent.appendChild(document.createElementNS(SVG, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
    return element;
  };

  const caption = wrap(chart.caption, WIDTH);
  const top = PADDING + 26;
  const bottom = top + Number(figure.getAttribute("height"));
  const size = { width: WIDTH + 2 * PADDING, height: bottom + 16 * caption.length + PADDING };
  const page = add(document.createDocumentFragment(), "svg", {
    xmlns: SVG,
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    color: "#1a1d23",
    fill: "#1a1d23",
    "font-family": "system-ui, sans-serif",
  });
  add(page, "title", {}, chart.title);
  add(page, "rect", { ...size, fill: "#ffffff" });
  add(page, "text", { x: PADDING, y: PADDING + 12, "font-size": 15, "font-weight": 600 }, chart.title);
  figure.setAttribute("overflow", "visible");
  add(page, "g", { transform: `translate(${PADDING},${top})` }).append(figure);
  for (const [index, line] of caption.entries()) {
    add(page, "text", { x: PADDING, y: bottom + 16 * (index + 1), "font-size": 12, fill: "#5f6672" }, line);
  }
  return `${inLightTheme(page.outerHTML).replaceAll("&nbsp;", " ")}\n`;
}
