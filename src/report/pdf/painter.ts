import { sum } from "../../stats/describe.ts";
import { FACES, type Face, glyphsOf, hex } from "./font.ts";
import { numbersIn, operation, pathOperations } from "./path.ts";

/** The attributes that an element inherits, as SVG begins them. */
const INITIAL = {
  color: "#000000",
  fill: "#000000",
  "fill-opacity": "1",
  stroke: "none",
  "stroke-opacity": "1",
  "stroke-width": "1",
  "stroke-dasharray": "none",
  "stroke-linecap": "butt",
  "stroke-linejoin": "miter",
  opacity: "1",
  "font-size": "16",
  "font-weight": "400",
  "text-anchor": "start",
};

type Style = typeof INITIAL;

const UNSEEN = ["title", "desc", "style"];
const GROUPS = ["svg", "g", "a"];

/** Turns the SVG that Plot draws into a PDF page's operators, in the SVG's own coordinates. */
export class Painter {
  readonly operations: string[] = [];
  /** The glyphs used of each face. */
  readonly glyphs = new Map<Face, Set<number>>();
  /** Each pair of fill and stroke opacity used, as PDF writes it. An operator names one by its place. */
  readonly opacities: string[] = [];

  paint(element: Element, inherited: Style = INITIAL): void {
    if (UNSEEN.includes(element.localName)) return;
    const style = Object.fromEntries(
      Object.entries(inherited).map(([name, value]) => [name, element.getAttribute(name) ?? value]),
    ) as Style;
    this.operations.push("q", ...transformOperations(element.getAttribute("transform") ?? ""));
    if (GROUPS.includes(element.localName)) for (const child of element.children) this.paint(child, style);
    else if (element.localName === "text") this.text(element, style);
    else this.shape(pathOperations(outlineOf(element)), style);
    this.operations.push("Q");
  }

  private shape(path: string[], style: Style): void {
    const [fill, stroke] = [colorOf(style.fill, style), colorOf(style.stroke, style)];
    if (path.length === 0 || !(fill || stroke)) return;
    this.setOpacity(style);
    if (fill) this.operations.push(operation("rg", ...fill));
    if (stroke) {
      this.operations.push(
        operation("RG", ...stroke),
        operation("w", Number(style["stroke-width"])),
        operation("J", ["butt", "round", "square"].indexOf(style["stroke-linecap"])),
        operation("j", ["miter", "round", "bevel"].indexOf(style["stroke-linejoin"])),
        `[${numbersIn(style["stroke-dasharray"]).join(" ")}] 0 d`,
      );
    }
    this.operations.push(...path, fill && stroke ? "B" : fill ? "f" : "S");
  }

  private text(element: Element, style: Style): void {
    const fill = colorOf(style.fill, style);
    if (!fill) return;
    const size = Number(style["font-size"]);
    const weight = style["font-weight"] === "bold" || Number(style["font-weight"]) >= 600 ? 1 : 0;
    const face = FACES[weight];
    const spans = [...element.children].filter(({ localName }) => localName === "tspan");
    const length = (line: Element, name: string): number | undefined => {
      const value = line.getAttribute(name);
      return value === null ? undefined : Number.parseFloat(value) * (value.endsWith("em") ? size : 1);
    };
    this.setOpacity(style);
    let y = 0;
    for (const line of spans.length > 0 ? spans : [element]) {
      const own = [...line.childNodes].filter((node) => node.nodeType === node.TEXT_NODE);
      const glyphs = glyphsOf(own.map(({ textContent }) => textContent).join(""), face);
      this.glyphs.set(face, new Set([...(this.glyphs.get(face) ?? []), ...glyphs]));
      const width = (size * sum(glyphs.map((glyph) => face.widths[glyph]))) / 1000;
      const x =
        (length(line, "x") ?? 0) - (width * ["start", "middle", "end"].indexOf(style["text-anchor"])) / 2;
      y = (length(line, "y") ?? y) + (length(line, "dy") ?? 0);
      // The page is flipped to SVG's downward y, so the letters are flipped back.
      this.operations.push(
        `BT /${face.name} ${size} Tf ${operation("rg", ...fill)} ${operation("Tm", 1, 0, 0, -1, x, y)} <${glyphs.map(hex).join("")}> Tj ET`,
      );
    }
  }

  private setOpacity(style: Style): void {
    const [fill, stroke] = [style["fill-opacity"], style["stroke-opacity"]].map((own) =>
      (Number(own) * Number(style.opacity)).toFixed(3),
    );
    const state = `<< /ca ${fill} /CA ${stroke} >>`;
    if (!this.opacities.includes(state)) this.opacities.push(state);
    this.operations.push(`/Opacity${this.opacities.indexOf(state)} gs`);
  }
}

function outlineOf(element: Element): string {
  const read = (...names: string[]): number[] => names.map((name) => Number(element.getAttribute(name)));
  switch (element.localName) {
    case "path":
      return element.getAttribute("d") ?? "";
    case "line":
      return `M${read("x1", "y1").join()}L${read("x2", "y2").join()}`;
    case "rect": {
      const [x, y, width, height] = read("x", "y", "width", "height");
      return width > 0 && height > 0 ? `M${x},${y}h${width}v${height}h${-width}Z` : "";
    }
    case "circle": {
      const [x, y, r] = read("cx", "cy", "r");
      return `M${x + r},${y}A${r},${r},0,1,1,${x - r},${y}A${r},${r},0,1,1,${x + r},${y}Z`;
    }
    default:
      throw new Error(`A PDF figure cannot hold a <${element.localName}>.`);
  }
}

function transformOperations(transform: string): string[] {
  return Array.from(transform.matchAll(/(\w+)\((.*?)\)/g), ([, name, list]) => {
    const [first, second = 0] = numbersIn(list);
    if (name === "translate") return operation("cm", 1, 0, 0, 1, first, second);
    if (name !== "rotate") throw new Error(`A PDF figure cannot hold the transform "${name}".`);
    const [cos, sin] = [Math.cos((first * Math.PI) / 180), Math.sin((first * Math.PI) / 180)];
    return operation("cm", cos, sin, -sin, cos, 0, 0);
  });
}

/** Red, green and blue from 0 to 1; undefined for no paint. */
function colorOf(paint: string, style: Style): number[] | undefined {
  if (paint === "none" || paint === "transparent") return undefined;
  const color = paint === "currentColor" ? style.color : paint;
  if (color.startsWith("rgb(")) return numbersIn(color).map((value) => value / 255);
  if (!/^#[\da-f]{6}$/i.test(color)) throw new Error(`A PDF figure cannot hold the colour "${color}".`);
  return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16) / 255);
}
