import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { parsePlan, summarize } from "../tasks/tasks.ts";
import { draw } from "./chart.ts";
import { sweepFigures } from "./sweeps.ts";
import { success } from "../tasks/test-support.ts";

const { document } = parseHTML("<html></html>");

describe("sweeps", () => {
  const namesFor = (plan) =>
    sweepFigures(
      summarize(parsePlan({ task: "beacon", seeds: [1], ...plan }), new Map()).rows,
      "success",
    ).map(({ name }) => name);

  test("are a heat map and curves for two axes, curves for one, and nothing for none", () => {
    const conditions = [{ attack: "delay", defense: "mac-age" }];
    expect(namesFor({ conditions, sweep: { attack: [1, 2], defense: [0, 5] } })).toEqual([
      "sweep-success-delay-mac-age",
      "sweep-success-delay",
    ]);
    expect(
      namesFor({ conditions: [{ attack: "stale" }], sweep: { "world.viewRadius": [0.1, 0.2] } }),
    ).toEqual(["sweep-success-world.viewRadius-stale"]);
    expect(namesFor({})).toEqual([]);
  });

  test.each([600, 160])("print the same values for a link's sender and its reader, %i px wide", (width) => {
    const printed = (mean) => {
      const rows = [1, 2, 3, 4].flatMap((delay) =>
        [2, 20].map((limit) => success(`delay:${delay}`, [mean], { defense: `mac-age:${limit}` })),
      );
      const texts = draw(sweepFigures(rows, "success")[0], width, document).querySelectorAll("text");
      return [...texts].find((text) => text.textContent.includes(".8"))?.textContent;
    };
    expect([printed(0.8849), printed(0.885)]).toEqual(Array(2).fill(width > 160 ? "0.885" : ".885"));
  });

  test("put each row in its own cell", () => {
    const rows = [1, 10].flatMap((delay) =>
      [2, 20].map((limit) =>
        success(`delay:${delay}`, [(delay + limit) / 100], { defense: `mac-age:${limit}` }),
      ),
    );
    const svg = draw(sweepFigures(rows, "success")[0], 600, document);
    const cell = [...svg.querySelectorAll("rect")].find((mark) => mark.textContent.endsWith("0.210"));
    const place = ["x", "y"].map((side) => Number(cell.getAttribute(side)));
    expect(place).toEqual([svg.scale("x").apply("1"), svg.scale("y").apply("20")]);
  });
});
