import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { blocksOf, cellsOf, markOf, withDraft, withDraftApplied, withMoved } from "./cells.ts";
import { formatNotebook, parseNotebook, titleOf } from "./document.ts";
import { renderProse } from "./prose.ts";

const saved = readFileSync(new URL("fixtures/format-1.md", import.meta.url), "utf8");

test("a format 1 file is read, and written back byte for byte", () => {
  const blocks = parseNotebook(saved);
  expect(blocks.map(({ kind }) => kind)).toEqual(["note", "code", "note", "echo"]);
  expect(blocks[1].source).toBe("const answer = 21;");
  expect(titleOf(blocks)).toBe("A saved notebook");
  expect(formatNotebook(blocks)).toBe(saved);
  expect(parseNotebook(saved.replaceAll("\n", "\r\n"))).toEqual(blocks);
});

test("a later format is refused, and plain Markdown is read", () => {
  expect(() => parseNotebook("---\nformat: 2\n---\n# Title")).toThrow("format 2");
  expect(parseNotebook("Hello")).toEqual([{ kind: "note", source: "Hello" }]);
});

test("code survives a file whatever it holds, and whatever note comes before it", () => {
  const piece = fc.constantFrom("`", "```", "~~~", "\n", "\n\n", "text", " ", "# ", "- ", "> ", "    ", "${");
  const text = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, text, (note, source) => {
      const cells = cellsOf([
        { kind: "note", source: note },
        { kind: "code", source },
      ]);
      expect(parseNotebook(formatNotebook(blocksOf(cells))).at(-1)).toEqual({ kind: "code", source });
    }),
    { numRuns: 3000, seed: 1 },
  );
});

test("a fence typed into a note becomes a cell, and both are marked", () => {
  const typed = withDraft(cellsOf(parseNotebook("Old\n\n```js\n1\n```")), 1, "New\n\n```js\n2\n```");
  const cells = withDraftApplied(typed, 1);
  expect(cells.map((cell) => [cell.source, markOf(cell)])).toEqual([
    ["New", "Edited"],
    ["2", "Added"],
    ["1", undefined],
  ]);
  expect(new Set(cells.map(({ id }) => id)).size).toBe(3);
  expect(withMoved(cells, 1, 1).map(({ source }) => source)).toEqual(["2", "New", "1"]);
});

test("an expression in prose ends at its own brace, and code and escapes stay text", () => {
  const slots = (note) =>
    [...renderProse(note).matchAll(/data-expression="(.*?)"/g)].map((match) => match[1]);
  expect(slots("${f({a: '}'})} and *${a * b * c}*")).toEqual(["f({a: '}'})", "a * b * c"]);
  expect(slots("`${a}` \\${b} ${} ${c")).toEqual([]);
});

test("a note cannot carry markup, an image or a script link", () => {
  const html = renderProse('<script>a()</script> ![x](pixel.png) [y](javascript:a()) ${"<b>"}');
  expect(html).not.toMatch(/<script|<img|<b>|href="javascript/);
});

test("a link to a sibling notebook becomes a route", () => {
  expect(renderProse("[next](defenses.md)")).toContain('href="#/notebook/defenses"');
});
