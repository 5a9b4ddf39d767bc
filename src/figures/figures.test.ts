import { readFileSync } from "node:fs";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { attacks } from "../channel/attacks.ts";
import { parsePlan, summarize } from "../tasks/tasks.ts";
import { backdropOf } from "../tasks/backdrop.ts";
import { presets } from "../tasks/presets.ts";
import { rowOverTeams } from "../tasks/rows.ts";
import { aurocFigure, withPooling } from "./auroc.ts";
import { draw } from "./chart.ts";
import { attackColor, attackSymbol } from "./colors.ts";
import { pairedDifferences } from "./compare.ts";
import { failuresFigure } from "./failures.ts";
import { formatNumber } from "./format.ts";
import { tradeOffs } from "./frontier.ts";
import { svgText } from "./headless.ts";
import { leaderboardOf } from "./leaderboard.ts";
import { againstOne, pairedDifference, sameCondition } from "./pairing.ts";
import { agreementSentence, replicationMarkdown, replications } from "./replication.ts";
import { reportFigures } from "./report.ts";
import { reportFiles } from "./results-files.ts";
import { idOf } from "./rows.ts";
import { successFigure } from "./success.ts";
import { sweepFigures } from "./sweeps.ts";
import { findingOf } from "./verdicts.ts";

const { document } = parseHTML("<html></html>");
const results = (path) => readFileSync(new URL(`../../results/${path}`, import.meta.url), "utf8");
const UNDEFENDED = { training: "blackout", defense: "none", fallback: "zero" };

/** A row whose teams, seeds 1 and up, have these values. */
function row(measure, keys, values, extras = {}) {
  const teams = values.map((value, place) => ({ team: place + 1, value, analysed: true }));
  return { ...rowOverTeams(measure, keys, teams), ...extras };
}

const success = (attack, values, keys = {}) => row("success", { ...UNDEFENDED, attack, ...keys }, values);
const link = ({ attack, team }) => `#${attack}/${team ?? "all"}`;
const centreOf = (mark) => Number(/translate\(([\d.]+)/.exec(mark.getAttribute("transform"))[1]);

describe("the success figure", () => {
  const stale = { ...success("stale", [0.25, 0.75]), excluded: [{ team: 7, value: 0.1 }] };

  test("puts each team at its value, as a named link, and excluded teams hollow", () => {
    const svg = draw(successFigure([stale], { link }), 800, document);
    const links = [...svg.querySelectorAll("a")];
    expect(links.map((mark) => mark.getAttribute("aria-label"))).toEqual([
      expect.stringContaining("Stale replay: 0.500"),
      "Team 1: 0.250",
      "Team 2: 0.750",
      "Team 7 (excluded): 0.100",
    ]);
    expect(links.map((mark) => mark.getAttribute("href"))).toEqual([
      "#stale/all",
      "#stale/1",
      "#stale/2",
      "#stale/7",
    ]);
    const [, first, second, excluded] = links.map((mark) => mark.firstElementChild);
    expect([first, second].map((dot) => svg.scale("x").invert(centreOf(dot)))).toEqual([
      expect.closeTo(0.25),
      expect.closeTo(0.75),
    ]);
    expect(excluded.closest("g").getAttribute("fill")).toBe("transparent");
  });

  test("shows a user's text as text", () => {
    const text = svgText(successFigure([success("<script>alert(1)</script>", [0.5])]));
    expect(text).toContain("&lt;script&gt;");
    expect(text).not.toContain("<script");
  });
});

test.each([350, 1100])("figures keep their size and axes as results arrive, at %i px", (width) => {
  const { plan, rows } = JSON.parse(results("study/summary.json"));
  const awaited = summarize(parsePlan(plan), new Map()).rows;
  for (const figure of [successFigure, aurocFigure, failuresFigure]) {
    const [before, after] = [awaited, rows].map((state) => draw(figure(state), width, document));
    expect(before.getAttribute("viewBox")).toBe(after.getAttribute("viewBox"));
    expect(before.scale("x").range).toEqual(after.scale("x").range);
  }
});

test.each(Object.keys(presets))("every figure of %s draws before any result is in", (name) => {
  for (const chart of reportFigures(summarize(parsePlan(presets[name]), new Map()))) {
    expect(svgText(chart)).not.toMatch(/NaN|Infinity|⚠/);
  }
});

test.each(["study", "defenses", "worst-case"])(
  "the committed figures of %s stand alone, and its table is current",
  (name) => {
    const summary = JSON.parse(results(`${name}/summary.json`));
    for (const [file, text] of reportFiles(summary, backdropOf(summary))) {
      const committed = results(`${name}/${file}`);
      expect(committed).not.toMatch(/NaN|⚠|light-dark|var\(|href/);
      if (file.endsWith(".md")) expect(committed).toBe(text);
    }
  },
);

describe("attack colours", () => {
  const luminance = (hex) =>
    [0.2126, 0.7152, 0.0722].reduce((total, weight, place) => {
      const level = Number.parseInt(hex.slice(1 + 2 * place, 3 + 2 * place), 16) / 255;
      return total + weight * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const names = attacks.all().map(({ name }) => name);

  test("stand out from the page by 3 to 1 in both themes", () => {
    for (const name of [...names, "a", "b", "c"]) {
      expect(luminance("#fdfcfa") / luminance(attackColor(name, "light"))).toBeGreaterThan(3);
      expect(luminance(attackColor(name, "dark")) / luminance("#16181c")).toBeGreaterThan(3);
    }
  });

  test("differ between attacks, ignore a parameter, and come with a symbol of their own in the study", () => {
    expect(new Set(names.map((name) => attackColor(name))).size).toBe(names.length);
    expect(attackColor("delay:2")).toBe(attackColor("delay:9"));
    expect(new Set(names.slice(0, 7).map(attackSymbol)).size).toBe(7);
  });
});

test("numbers have a true minus sign, and a missing one is a dash", () => {
  expect([-0.3084, -0.0001, null].map((value) => formatNumber(value))).toEqual(["−0.308", "0.000", "–"]);
});

test("the pooling switch falls back on the row of a monitor's own pooling", () => {
  const rows = [
    { monitor: "knn" },
    { monitor: "knn", pooling: "mean" },
    { monitor: "influence" },
    { monitor: "influence", pooling: "max" },
  ];
  expect(withPooling(rows)).toEqual([rows[0], rows[2]]);
  expect(withPooling(rows, "mean")).toEqual([rows[1], rows[2]]);
  expect(withPooling(rows, "max")).toEqual([rows[0], rows[3]]);
});

test("a verdict is a sentence, and a withheld one a question with its reason", () => {
  const keys = { ...UNDEFENDED, attack: "stale", defense: "mac" };
  const gain = row("defense-gain", keys, [-0.3, -0.3], { verdict: "HURTS" });
  expect(findingOf(gain, [])).toEqual({
    claim: "The strict MAC hurts under stale replay.",
    evidence: "Success changes by −0.300 [−0.300, −0.300] (95% interval).",
  });
  expect(findingOf(row("defense-gain", keys, [-0.3], { verdict: null }), [])).toEqual({
    claim: "Does the strict MAC help under stale replay?",
    evidence: "Success changes by −0.300. An interval needs at least two teams.",
  });
});

test("a value replicates only within the tolerance and with the published verdict", () => {
  const harm = (value, verdict) =>
    row("harm", { ...UNDEFENDED, attack: "stale" }, Array(20).fill(value), { verdict });
  const rows = [harm(0.4, "HARM"), harm(0.41, "HARM"), harm(0.372, "UNCLEAR"), harm(0.372, null)];
  const { published } = backdropOf({ plan: parsePlan({ task: "beacon" }), rows });
  expect(replications(rows, published).map(({ agrees, difference }) => [agrees, difference])).toEqual([
    [true, "+0.028"],
    [false, "+0.038"],
    [false, "0.000"],
    [null, "0.000"],
  ]);
  expect(replicationMarkdown(rows, published, ["It is small."])).toMatch(
    /^Not the preregistered study.*1 of 3 .*Symbolon Labs/s,
  );
});

test("one team is not judged against the published values, however near or far", () => {
  const rows = [success("stale", [0.617]), success("foreign", [0.9])];
  const lines = replications(
    rows,
    backdropOf({ plan: parsePlan({ task: "beacon", seeds: [1] }), rows }).published,
  );
  expect(lines.map(({ agrees, difference }) => [agrees, difference])).toEqual([
    [null, "+0.002"],
    [null, "+0.655"],
  ]);
  expect(agreementSentence(lines)).toBe(
    "This run is not judged against the published values. A verdict needs at least 18 teams.",
  );
});

describe("a run over the shipped study", () => {
  const study = JSON.parse(results("study/summary.json"));
  const silence = study.rows.find(({ measure, attack }) => measure === "success" && attack === "silence");
  const drawn = (fields, rows = [success("foreign", [0.6, 0.7])]) => {
    const backdrop = backdropOf(
      { plan: parsePlan({ task: "beacon", seeds: [1, 2], ...fields }), rows },
      study,
    );
    const svg = draw(successFigure(rows, { ...backdrop, inContext: true }), 900, document);
    const rule = svg.querySelector("g[stroke-dasharray] line");
    return { text: svg.textContent, line: rule && svg.scale("x").invert(Number(rule.getAttribute("x1"))) };
  };

  test("takes the line of no messages from its own teams there", () => {
    const { text, line } = drawn({});
    expect(line).toBeCloseTo((silence.perTeam[0] + silence.perTeam[1]) / 2, 4);
    expect(text).toMatch(/Published.*Shipped/);
  });

  test("borrows nothing in another world, and draws its own line if it played silence", () => {
    const world = { maxSteps: 200 };
    expect(drawn({ world }).text).not.toMatch(/No messages|Published|Shipped/);
    expect(drawn({ world }, [success("silence", [0.76, 0.78])]).line).toBeCloseTo(0.77, 4);
  });

  test.each([[{ teams: ["a", "b"] }], [{ trainer: { updates: 5 } }]])(
    "has no line for other teams: %j",
    (fields) => {
      expect(drawn(fields)).toMatchObject({ line: null, text: expect.stringContaining("Shipped") });
    },
  );
});

test("figures say that monitors did not watch defended episodes", () => {
  const rowsFor = (fields) =>
    summarize(
      parsePlan({
        task: "beacon",
        conditions: [{ attack: "stale", defense: "mac-age:5", loss: 0.1 }],
        ...fields,
      }),
      new Map(),
    ).rows;
  const watched = rowsFor({ monitors: ["consistency"] });
  expect(failuresFigure(watched, { shows: ({ loss }) => loss > 0 }).caption).toContain(
    "did not watch the defended episodes",
  );
  expect(aurocFigure(watched).caption).toContain("with no defense and on a perfect link");
  expect(failuresFigure(rowsFor({})).caption).not.toContain("monitor");
});

test("a value that does not exist is a dash in every figure, with its reason in the caption", () => {
  const failed = [{ team: 1, value: 0.2, analysed: false }];
  const rows = ["success", "silent-failure", "auroc"].map((measure) =>
    rowOverTeams(measure, { ...UNDEFENDED, attack: "stale" }, failed),
  );
  for (const chart of [successFigure(rows), failuresFigure(rows), aurocFigure(rows)]) {
    expect(svgText(chart)).not.toContain("undefined");
    expect(svgText(chart)).toContain(">–<");
    expect(chart.caption).toContain("No team passed its gate.");
  }
});

describe("the leaderboard", () => {
  /** Each attack's success and silent failures. */
  const played = (keys, outcomes) =>
    Object.entries(outcomes).flatMap(([attack, [caught, silent]]) => [
      success(attack, [caught], keys),
      { ...success(attack, [silent], keys), measure: "silent-failure" },
    ]);
  const rows = [
    ...played({}, { clean: [1, 0], stale: [0.75, 0.25], foreign: [0.5, 0.5] }),
    ...played({ defense: "mac" }, { clean: [1, 0], stale: [0.25, 0], foreign: [0.25, 0] }),
    ...played(
      { defense: "mac", fallback: "hold" },
      { clean: [0.1, 0.9], stale: [0.75, 0], foreign: [0.25, 0] },
    ),
    ...played({ defense: "mac-age:2" }, { stale: [1, 0] }),
    ...played({ defense: "mac-age:3", loss: 0.1 }, { clean: [1, 0], stale: [1, 0], foreign: [1, 0] }),
  ];

  test("ranks only defenses that met every attack on a perfect link, by their worst attack", () => {
    const { standings } = leaderboardOf(rows);
    expect(
      standings.map(({ label, leastSuccess, mostSilent }) => [label, leastSuccess.mean, mostSilent.mean]),
    ).toEqual([
      ["Strict MAC", 0.25, 0],
      ["Strict MAC · Hold", 0.25, 0],
      ["No defense", 0.5, 0.5],
    ]);
  });

  test("keeps on its frontier the defenses that no other beats on both counts", () => {
    const points = tradeOffs(leaderboardOf(rows));
    expect(points.map(({ success, declared, efficient }) => [success, declared, efficient])).toEqual([
      [0.25, 1, false],
      [0.5, 1, true],
      [0.625, 0, true],
    ]);
  });

  test("has no worst case while an attack is unplayed", () => {
    const unfinished = rows.map((item) => (item.attack === "foreign" ? { ...item, mean: null } : item));
    expect(leaderboardOf(unfinished).standings.map(({ mostSilent }) => mostSilent)).toEqual(
      Array(3).fill(undefined),
    );
  });
});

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

describe("compared runs", () => {
  test("are paired by seed, not by place", () => {
    const later = { ...success("stale", [0.9, 0.5, 0.8]), teams: [3, 9, 2] };
    const difference = pairedDifference(later, success("stale", [0.1, 0.5, 0.8]));
    // Differences 0.1 and 0.3: standard error 0.1, and t(0.975, 1) = 12.7062, which reaches past any difference of shares.
    expect(difference).toMatchObject({
      teams: [3, 2],
      mean: expect.closeTo(0.2),
      low: -1,
      high: 1,
    });
  });

  test("differ from themselves by nothing", () => {
    fc.assert(
      fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 2 }), (values) => {
        expect(pairedDifference(success("stale", values), success("stale", values))).toMatchObject({
          mean: 0,
          low: 0,
          high: 0,
        });
      }),
    );
  });

  test("pair what each has of its own, and not the clean twins that both played", () => {
    const clean = success("clean", [1, 0.98]);
    const [stale, foreign] = [success("stale", [0.6, 0.62]), success("foreign", [0.24, 0.24])];
    const lanes = (rows, pairing?) =>
      pairedDifferences(
        [
          { name: "A", rows: [clean, stale] },
          { name: "B", rows },
        ],
        pairing,
      ).map(({ group, row }) => [group.replaceAll(" · blackout training", ""), formatNumber(row.mean)]);
    expect(lanes([clean, foreign])).toEqual([["Foreign replay minus Stale replay", "−0.370"]]);
    expect(lanes([success("clean", [0.9, 0.88]), foreign])).toContainEqual(["No attack", "−0.100"]);
    expect(lanes([clean, foreign], sameCondition)).toEqual([["No attack", "0.000"]]);
    expect(lanes([foreign], againstOne(idOf(clean)))).toEqual([["Foreign replay minus No attack", "−0.750"]]);
    expect(lanes([foreign])).toEqual([["Foreign replay minus Stale replay", "−0.370"]]);
  });

  test("name both conditions where they differ, and pair nothing without a shared seed", () => {
    const run = (...rows) => ({ name: "Run", rows });
    const plain = run(success("clean", [1, 1]), success("stale", [0.6, 0.6]));
    const defended = success("stale", [0.3, 0.3], { defense: "mac" });
    expect(pairedDifferences([plain, run(defended)])).toMatchObject([
      {
        group: expect.stringMatching(/Strict MAC.* minus Stale replay/),
        row: { mean: expect.closeTo(-0.3) },
      },
    ]);
    expect(pairedDifferences([plain, run({ ...defended, teams: [8, 9] })])).toEqual([]);
  });
});
