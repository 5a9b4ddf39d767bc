import { range } from "../../stats/describe.ts";

type Point = [x: number, y: number];

/** A PDF operator after its numbers, which may have no exponent. */
export function operation(name: string, ...values: number[]): string {
  return [...values.map((value) => Number(value.toFixed(4))), name].join(" ");
}

export function numbersIn(text: string): number[] {
  return (text.match(/-?[\d.]+(?:e[-+]?\d+)?/g) ?? []).map(Number);
}

/** An SVG path as PDF's operators. It knows the commands that d3's shapes write, each with its own letter. */
export function pathOperations(data: string): string[] {
  let at: Point = [0, 0];
  let start = at;
  return Array.from(data.matchAll(/([a-df-z])([^a-df-z]*)/gi)).flatMap(([, command, rest]) => {
    const values = numbersIn(rest);
    const from = at;
    if (command === "h") at = [at[0] + values[0], at[1]];
    else if (command === "v") at = [at[0], at[1] + values[0]];
    else at = command === "Z" ? start : (values.slice(-2) as Point);
    switch (command) {
      case "M":
        start = at;
        return operation("m", ...at);
      case "L":
      case "h":
      case "v":
        return operation("l", ...at);
      case "C":
        return operation("c", ...values);
      case "A":
        return arc(from, at, values);
      case "Z":
        return "h";
      default:
        throw new Error(`A PDF figure cannot hold the path command "${command}".`);
    }
  });
}

/** An arc of a circle, as Bézier curves of at most a quarter turn. */
function arc([x0, y0]: Point, [x1, y1]: Point, [asked, , , isLarge, isClockwise]: number[]): string[] {
  const [dx, dy] = [(x1 - x0) / 2, (y1 - y0) / 2];
  const half = Math.hypot(dx, dy);
  if (half === 0) return [];
  const radius = Math.max(asked, half);
  const aside = ((isLarge === isClockwise ? -1 : 1) * Math.sqrt(radius ** 2 - half ** 2)) / half;
  const [cx, cy] = [x0 + dx - aside * dy, y0 + dy + aside * dx];
  const small = 2 * Math.asin(half / radius);
  const turn = (isClockwise ? 1 : -1) * (isLarge ? 2 * Math.PI - small : small);
  // A hair over a quarter is rounding.
  const count = Math.ceil(Math.abs(turn) / 1.571);
  const handle = (4 / 3) * Math.tan(turn / count / 4);
  const pointAt = (piece: number, along: number): Point => {
    const angle = Math.atan2(y0 - cy, x0 - cx) + (piece * turn) / count;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [cx + radius * (cos - along * sin), cy + radius * (sin + along * cos)];
  };
  return range(count).map((piece) =>
    operation("c", ...pointAt(piece, handle), ...pointAt(piece + 1, -handle), ...pointAt(piece + 1, 0)),
  );
}
