import { codePointText, oneLine } from "../letters.ts";
import faces from "./arimo.json";

/** One weight of Arimo, as scripts/report_font.py cut it. Lengths are in thousandths of the font's size. */
export type Face = (typeof faces)[number];

export const FACES: Face[] = faces;

/** The glyph numbers that spell a text. */
export function glyphsOf(text: string, { letters }: Face): number[] {
  const spelled = oneLine(text)
    .normalize()
    .replace(/./gu, (letter) => (letters.includes(letter) ? letter : codePointText(letter)));
  return spelled.split("").map((letter) => letters.indexOf(letter));
}

export function hex(code: number): string {
  return code.toString(16).padStart(4, "0");
}

/** Says which letter each glyph is, so that a figure's text can be searched and copied. */
export function unicodeMap({ letters }: Face, glyphs: Iterable<number>): string {
  const pairs = Array.from(
    glyphs,
    (glyph) => `1 beginbfchar <${hex(glyph)}> <${hex(letters.charCodeAt(glyph))}> endbfchar`,
  );
  return [
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
    "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
    "1 begincodespacerange <0000> <ffff> endcodespacerange",
    ...pairs,
    "endcmap CMapName currentdict /CMap defineresource pop end end",
  ].join("\n");
}
