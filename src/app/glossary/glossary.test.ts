import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { entries } from "./entries.ts";
import { TERMS, withTerms } from "./terms.tsx";

test("the page shows the whole glossary, and each of its links and the page's terms has an entry", () => {
  const lines = readFileSync("docs/glossary.md", "utf8").split("\n").filter(Boolean);
  expect(lines).toHaveLength(1 + 2 * entries.length);
  const addresses = entries.map(({ anchor }) => `#/glossary?term=${anchor}`);
  const links = entries.flatMap(({ html }) => [...html.matchAll(/href="(.*?)"/g)].map(([, url]) => url));
  expect(addresses).toEqual(expect.arrayContaining(links));
  expect(entries.map(({ anchor }) => anchor)).toEqual(expect.arrayContaining([...TERMS.values()]));
});

test("only a term's first use as a whole word is linked, and the text stays the same", () => {
  const text = "Monitors navigate: a monitor's AUROC, <b>silently</b>.";
  const pieces = [withTerms(text)].flat();
  expect(pieces.map((piece) => piece.props?.children ?? piece).join("")).toBe(text);
  expect(pieces.flatMap((piece) => piece.props?.href ?? [])).toEqual([
    "#/glossary?term=monitor",
    "#/glossary?term=auroc",
  ]);
});
