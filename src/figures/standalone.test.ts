import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { svgText } from "./headless.ts";

const names = Array.from({ length: 20 }, (_, at) => `Condition <${at}>`);
const points = names.map((name, at) => ({ name, at }));

function saved(options, channels) {
  const marks = [Plot.dot(points, { x: "at", y: "at", ...channels })];
  const chart = { title: "Mine", caption: "Below", plot: () => ({ height: 300, marks, ...options }) };
  const page = parseHTML(svgText(chart)).document.querySelector("svg");
  const texts = [...page.children].filter(({ localName }) => localName === "text");
  return { page, texts, words: texts.map(({ textContent }) => textContent) };
}

test.each([
  ["colours", { color: { legend: true, domain: names } }, { fill: "name" }],
  ["colours in columns", { color: { legend: true, domain: names, columns: "180px" } }, { fill: "name" }],
  ["symbols", { symbol: { legend: true, domain: names } }, { symbol: "name" }],
])("a saved figure holds its legend of %s, as SVG and inside the page", (_, options, channels) => {
  const { page, texts, words } = saved(options, channels);
  expect(page.querySelector("figure, div, span")).toBeNull();
  expect(words).toEqual(["Mine", ...names, "Below"]);
  expect(page.querySelectorAll("svg")).toHaveLength(names.length + 1);
  const at = (text, axis) => Number(text.getAttribute(axis));
  expect(Math.max(...texts.map((text) => at(text, "x")))).toBeLessThan(at(page, "width") - 100);
  expect(at(texts.at(-1), "y") - at(texts.at(-2), "y")).toBeGreaterThan(300);
  expect(at(texts.at(-1), "y")).toBeLessThan(at(page, "height"));
});

test("Plot's own title, subtitle and caption are kept, and a wide plot is not cut off", () => {
  const { page, words } = saved({ title: "One", subtitle: "Two", caption: "Three", width: 1200 });
  expect(words).toEqual(["Mine", "One", "Two", "Three", "Below"]);
  expect(Number(page.getAttribute("width"))).toBeGreaterThan(1200);
});
