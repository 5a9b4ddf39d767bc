import { strFromU8, strToU8, zlibSync } from "fflate";
import { type Face, unicodeMap } from "./font.ts";
import { Painter } from "./painter.ts";
import { numbersIn, operation } from "./path.ts";

/** A PDF's numbered objects, as text with a letter for each byte. */
class Objects {
  private readonly bodies: string[] = [];

  /** The reference of the object that is `ahead` places after the next. */
  coming(ahead = 0): string {
    return `${this.bodies.length + 1 + ahead} 0 R`;
  }

  add(entries: string, stream = ""): string {
    const reference = this.coming();
    this.bodies.push(`<< ${entries} >>${stream}`);
    return reference;
  }

  addDeflated(bytes: string, entries = ""): string {
    return this.add(
      `/Filter /FlateDecode /Length ${bytes.length} ${entries}`,
      `\nstream\n${bytes}\nendstream`,
    );
  }

  addStream(text: string): string {
    return this.addDeflated(strFromU8(zlibSync(strToU8(text)), true));
  }

  file(root: string): Uint8Array {
    // High bytes in the second line tell other programs that the file is binary.
    let text = "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n";
    const offsets = this.bodies.map((body, index) => {
      const offset = `${String(text.length).padStart(10, "0")} 00000 n \n`;
      text += `${index + 1} 0 obj\n${body}\nendobj\n`;
      return offset;
    });
    const size = offsets.length + 1;
    const table = `xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}`;
    return strToU8(
      `${text}${table}trailer\n<< /Size ${size} /Root ${root} >>\nstartxref\n${text.length}\n%%EOF\n`,
      true,
    );
  }
}

/** One vector page, so many points wide, with its fonts embedded as publishers ask. It holds no date. */
export function pdfOf(svg: Element, points: number): Uint8Array {
  const [, , width, height] = numbersIn(svg.getAttribute("viewBox") ?? "");
  const scale = points / width;
  const painter = new Painter();
  painter.paint(svg);

  const objects = new Objects();
  const flip = operation("cm", scale, 0, 0, -scale, 0, scale * height);
  const contents = objects.addStream([flip, ...painter.operations].join("\n"));
  const fonts = Array.from(
    painter.glyphs,
    ([face, glyphs]) => `/${face.name} ${addFont(objects, face, glyphs)}`,
  );
  const opacities = painter.opacities.map((state, place) => `/Opacity${place} ${state}`);
  const resources = `/Font << ${fonts.join(" ")} >> /ExtGState << ${opacities.join(" ")} >>`;
  const page = objects.add(
    `/Type /Page /Parent ${objects.coming(1)} /MediaBox [0 0 ${points} ${(scale * height).toFixed(2)}] /Resources << ${resources} >> /Contents ${contents}`,
  );
  const pages = objects.add(`/Type /Pages /Kids [${page}] /Count 1`);
  return objects.file(objects.add(`/Type /Catalog /Pages ${pages}`));
}

function addFont(objects: Objects, face: Face, glyphs: Set<number>): string {
  // Six capitals and a plus mark a subset.
  const name = `/REPLAY+${face.name}`;
  const file = objects.addDeflated(atob(face.deflated), `/Length1 ${face.size}`);
  const [, descent, , ascent] = face.box;
  const descriptor = objects.add(
    `/Type /FontDescriptor /FontName ${name} /Flags 4 /FontBBox [${face.box.join(" ")}] /ItalicAngle 0 /Ascent ${ascent} /Descent ${descent} /CapHeight 688 /StemV 80 /FontFile2 ${file}`,
  );
  const descendant = objects.add(
    `/Type /Font /Subtype /CIDFontType2 /BaseFont ${name} /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /FontDescriptor ${descriptor} /W [0 [${face.widths.join(" ")}]] /CIDToGIDMap /Identity`,
  );
  const letters = objects.addStream(unicodeMap(face, glyphs));
  return objects.add(
    `/Type /Font /Subtype /Type0 /BaseFont ${name} /Encoding /Identity-H /DescendantFonts [${descendant}] /ToUnicode ${letters}`,
  );
}
