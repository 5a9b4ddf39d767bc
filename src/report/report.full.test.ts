import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzlibSync } from "fflate";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { conditionLabel } from "../evaluation/labels.ts";
import { blankDocument } from "../figures/headless.ts";
import { monitorLabel } from "../figures/labels.ts";
import { auditFiles } from "../tasks/audit/audit.ts";
import { storedAudit } from "../runs/migrations/audits.ts";
import { parsePlan, summarize } from "../tasks/tasks.ts";
import { filesOf } from "./files.ts";
import { latexText } from "./latex-text.ts";
import { latexMethods, latexTable } from "./latex.ts";
import { verdictOf } from "../figures/verdict.ts";
import { markdownReport, markdownTable } from "./markdown.ts";
import { auditContents } from "./of-audit.ts";
import { runContents } from "./of-run.ts";
import { pdfOf } from "./pdf.ts";

const NAME = "run_1: 5% & C:\\new";

const shipped = (name) => JSON.parse(readFileSync(`results/${name}/summary.json`, "utf8"));

async function written(parts) {
  const files = await filesOf(parts, blankDocument());
  return { files, text: (path) => strFromU8(files.get(path)) };
}

const rendered = (markdown) =>
  parseHTML(`<html><body>${new MarkdownIt({ html: true, linkify: false }).render(markdown)}</body></html>`)
    .document;

/** Each table row's cells as a reader sees them, after the heading that it stands under. */
const readers = {
  tex: (text) =>
    text
      .split("\n")
      .filter((line) => /\\\\\*?$/.test(line))
      .map((line) => line.replace(/^.*\\emph\{(.*)\}\}.*/, "$1").replace(/ \\\\$/, ""))
      .map((line) =>
        line
          .replaceAll("$-$", "−")
          .replaceAll("$\\cdot$", "·")
          .replaceAll("{--}", "–")
          .replaceAll("\\%", "%")
          .split(" & "),
      ),
  md: (text) =>
    Array.from(rendered(text).querySelectorAll("tr"), (row) =>
      Array.from(row.children, (cell) => cell.textContent),
    ),
};

/** Each line of text in a PDF that uses one font, read through the map that lets a reader copy it. */
function textIn(pdf) {
  const streams = Array.from(
    strFromU8(pdf, true).matchAll(/FlateDecode\n>>\nstream\n(.*?)\nendstream/gs),
    ([, bytes]) => strFromU8(unzlibSync(strToU8(bytes, true)), true),
  );
  const letters = /beginbfrange\n.*?\[(.*?)\]/s
    .exec(streams.join())[1]
    .match(/<.*?>/g)
    .map((codes) => String.fromCharCode(...codes.match(/\w{4}/g).map((code) => Number.parseInt(code, 16))));
  return Array.from(streams.join().matchAll(/^BT\n(.*?)^ET$/gms), ([, line]) =>
    line
      .match(/(?<=<\w*?)\w{4}(?=(\w{4})*>)/g)
      .map((glyph) => letters[Number.parseInt(glyph, 16)])
      .join(""),
  );
}

function expectRows(text, rows, folder = "") {
  const fixed = (value) =>
    value === null
      ? "–"
      : value
          .toFixed(3)
          .replace(/^-(0\.000)$/, "$1")
          .replace("-", "−");
  for (const [format, read] of Object.entries(readers)) {
    for (const measure of new Set<string>(rows.map((row) => row.measure))) {
      const own = rows.filter((row) => row.measure === measure);
      const names = own.some(({ pooling }) => pooling) ? [measure, `${measure}-poolings`] : [measure];
      let training;
      const found = names
        .flatMap((name) => read(text(`${folder}tables/${name}.${format}`)))
        .flatMap((cells) => {
          if (cells.filter(Boolean).length === 1)
            training = /^(\w+) training$/.exec(cells[0])?.[1].toLowerCase();
          if (!cells.some((cell) => /^\d+$/.test(cell))) return [];
          return [training, ...cells.filter((cell) => cell && !/^[\d.]+%$/.test(cell))].join("|");
        });
      const expected = own.map((row) => {
        const monitor = [monitorLabel(row), row.pooling && `${row.pooling} pooling`]
          .filter(Boolean)
          .join(" · ");
        const interval = row.low === null ? "–" : `[${fixed(row.low)}, ${fixed(row.high)}]`;
        const cells = [conditionLabel(row), monitor, fixed(row.mean), interval, String(row.n)];
        return [row.training, ...[...cells, row.verdict === null ? "–" : row.verdict].filter(Boolean)].join(
          "|",
        );
      });
      expect(found.sort()).toEqual(expected.sort());
    }
  }
}

describe("the study's report", async () => {
  const summary = shipped("study");
  const { files, text } = await written(await runContents(summary, NAME));

  test("has every row of the summary once, with its numbers, in LaTeX and in Markdown", () => {
    expectRows(text, summary.rows);
    expect(text("tables/harm.tex")).toMatch(
      /Stale replay & 0\.370 & \[0\.358, 0\.383\] & 98\.75\\% & 20 & HARM/,
    );
    expect(text("tables/success.tex")).toContain("95\\% interval");
  });

  test("inputs every piece, and has every work that it cites and no other", () => {
    const keys = (path, pattern) => Array.from(text(path).matchAll(pattern), ([, key]) => key).sort();
    const paths = (pattern) => [...files.keys()].filter((path) => pattern.test(path)).sort();
    expect(
      keys("main.tex", /\\input\{(.*)\}/g)
        .map((path) => `${path}.tex`)
        .sort(),
    ).toEqual(paths(/(?<!^main)\.tex$/));
    expect(keys("figures.tex", /\\includegraphics\{(.*)\}/g)).toEqual(paths(/\.pdf$/));
    expect(keys("references.bib", /^@\w+\{(.*),/gm)).toEqual([
      "krawczyk1997",
      "mnih2016",
      "replaylab",
      "symbolon2026",
    ]);
    expect([...new Set(keys("methods.tex", /\\cite\{(\w+)\}/g))]).toEqual(
      keys("references.bib", /^@\w+\{(.*),/gm),
    );
  });

  test("keeps its name as text, and gives its digest and version", () => {
    expect(text("main.tex")).toContain("\\title{run\\_1: 5\\% \\& C:\\textbackslash{}new}");
    expect(rendered(text("report.md")).querySelector("h1").textContent).toBe(NAME);
    expect(text("methods.tex").replaceAll("\\allowbreak{}", "")).toContain(summary.digest);
    expect(text("methods.tex")).toContain(`Replay Lab ${summary.version}`);
    expect(text("report.md")).not.toMatch(/not the preregistered|undefined|NaN/);
  });

  test("has figures a column wide, whose PDF prints what the SVG does in an embedded font", () => {
    const pdf = files.get("figures/success-blackout.pdf");
    expect(strFromU8(pdf, true)).toMatch(/MediaBox \[0 0 240 /);
    expect(strFromU8(pdf, true)).toContain("FontFile2");
    expect(strFromU8(pdf, true)).not.toContain("Helvetica");
    const printed = textIn(pdf);
    const svg = text("figures/success-blackout.svg");
    expect(printed).toEqual(
      Array.from(parseHTML(svg).document.querySelectorAll("text"), (one) => one.textContent),
    );
    expect(printed).toContain("0.618 [0.608, 0.627]");
    expect(svg).toContain('width="240.0pt"');
    expect(svg).not.toContain("light-dark");
  });

  test("has a legend whose dashes show, since grey leaves nothing else to tell its lines apart", () => {
    const paths = parseHTML(text("figures/training.svg")).document.querySelectorAll(
      "[stroke-dasharray='6 3'] path",
    );
    expect([...paths].at(-1).getAttribute("d")).toBe("M0,0L0,-18");
  });
});

test("a report opens with the verdict that the command line prints", async () => {
  const summary = shipped("study");
  const { sentences, cells } = verdictOf(summary, "success");
  const [opening] = markdownReport((await runContents(summary, NAME)).get(""), []).split("## Methods");
  expect(rendered(opening).querySelector("p").textContent).toContain(sentences[0]);
  expect(cells.map(([label]) => label)).toEqual(["No defense", "Strict MAC"]);
  expect(readers.md(opening).slice(1)).toEqual(cells);
});

test("a language task's report has its summary's numbers, and says that it is exploratory", async () => {
  const summary = shipped("two-bit");
  const { text } = await written(await runContents(summary, NAME));
  expectRows(text, summary.rows);
  expect(text("methods.tex")).toContain("256 held-out rows");
  for (const path of ["tables/auroc.tex", "figures.tex"]) expect(text(path)).toContain("Exploratory");
});

describe("an audit's report", async () => {
  const lines = Array.from({ length: 640 }, (_, row) => [
    row >> 3,
    (row >> 1) % 4,
    ["a_1", "b&c"][row % 2],
    Math.sin(row),
    Math.cos(row),
  ]);
  const benign = {
    name: "logs/my_log.csv",
    blob: new Blob([`episode,step,sender,x,y\n${lines.join("\n")}`]),
  };
  const { summary } = await auditFiles(
    { benign, suspect: null },
    { pooling: null, seed: 1, layout: { sender: "sender" } },
  );

  test("keeps each sender's numbers apart", async () => {
    const { text } = await written(auditContents(storedAudit(strToU8(JSON.stringify(summary))), NAME));
    expectRows(
      text,
      summary.rows.filter(({ sender }) => sender === "b&c"),
      "sender-1/",
    );
    expect(text("sender-1/methods.tex")).toContain("sender b\\&c");
    expect(text("sender-1/methods.tex")).toContain("detection, not harm");
  });

  test("is made from a summary that has no senders, as the first version wrote it", () => {
    const {
      senders: _,
      benign: { reading: __, ...facts },
      ...rest
    } = summary;
    const rows = summary.rows
      .filter(({ sender }) => sender === "a_1")
      .map((row) => ({ ...row, sender: undefined }));
    const first = storedAudit(strToU8(JSON.stringify({ ...rest, benign: facts, rows })));
    expect(
      auditContents(first, NAME)
        .get("")
        .tables.map(({ name }) => name),
    ).toEqual(["terms", "auroc", "tpr", "false-alarm"]);
  });
});

describe("methods", () => {
  async function methodsOf(input) {
    const summary = { ...summarize(parsePlan(input), new Map()), digest: "0".repeat(64) };
    return latexMethods((await runContents(summary, NAME)).get("").methods).replaceAll(/\{(``|'')\}/g, '"');
  }

  test("follow a world's plan", async () => {
    const text = await methodsOf({
      task: "scouts",
      seeds: [3, 5],
      episodes: 1234,
      warnWithin: 7,
      searchEpisodes: 3000,
      teams: "train",
      trainer: { updates: 9 },
      sweep: { "world.sightNoise": [0.1, 0.2] },
      conditions: [{ attack: "stale", alarm: "monitor:motion:cusum" }, { attack: "search" }],
    });
    for (const words of [
      "We trained 2 teams (seeds 3 and 5)",
      "3 links",
      "1,234 episodes under each of 2 conditions",
      "updates = 9",
      "0.1 or 0.2 (swept)",
      'For "Stale replay" (level "wire")',
      'For "Searched replay" (level "rehearsal")',
      "at most 3,000 episodes",
      "within 7 steps",
      "page1954",
      "from one side only",
      "not the preregistered study",
    ]) {
      expect(text).toContain(words);
    }
    expect(text).not.toMatch(/HMAC|Foreign|fixed in advance/);
  });

  test("of a system from Python say whether intervals are over episodes or teams", async () => {
    const link = { sender: "a_1", receiver: "b", shape: [2, 3], tokens: false, context: 0, silence: null };
    const sizes = { episodes: 50, monitorEpisodes: 20, block: 50, traced: 0 };
    const plan = {
      task: "external",
      returns: ["success"],
      links: [link],
      conditions: [{ attack: "foreign" }],
      monitors: [],
      ...sizes,
    };
    const [one, two] = [
      await methodsOf({ ...plan, systems: ["x"] }),
      await methodsOf({ ...plan, systems: ["x", "y"] }),
    ];
    expect(one).toContain("a\\_1 $\\rightarrow$ b (6 numbers)");
    expect(one).toMatch(
      /recordings of 50 clean episodes[^]*wilson1927[^]*bonett2012[^]*cannot be computed again/,
    );
    expect(two).toContain("mean over teams");
    expect(two).not.toContain("wilson1927");
  });

  test("are refused for an unfinished run", () =>
    expect(runContents({ ...shipped("study"), digest: null }, NAME)).rejects.toThrow("unfinished"));
});

describe("a user's text", () => {
  const pieces = [
    ...Array.from("\\`*_{}[]()<>#+-.!|&%$~^:=\"' a1é中😀"),
    "](x)",
    "<b>",
    "&amp;",
    "1. ",
    "http://a.b",
    "\n",
  ];
  const names = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((all) => `${all.join("")}a`);
  const tableOf = (name) => ({
    name: "t",
    caption: name,
    columns: [{ title: "A" }, { title: "B" }],
    groups: [{ heading: "", rows: [[name, "1"]] }],
  });

  test("shows in Markdown as it was typed", () => {
    const check = (name) => {
      const page = rendered(markdownTable(tableOf(name)));
      const shown = name.replace(/\s+/g, " ").trim();
      expect(Array.from(page.querySelectorAll("p, td"), (one) => one.textContent)).toEqual([
        shown,
        shown,
        "1",
      ]);
      expect(page.querySelector("p *, td *")).toBeNull();
    };
    fc.assert(fc.property(names, check), { numRuns: 300 });
  });

  test("leaves LaTeX nothing but ASCII and its own escapes", () => {
    const escapes = /\\[#$%&_{}]|\\text[a-z]+\{\}|\\allowbreak\{\}|\{(''|\\'\{e\})?\}/g;
    const check = (name) => {
      expect(latexText(name).replace(escapes, "")).toMatch(/^[\w !'()*+,\-./:;=[\]]*$/);
      expect(latexText(name).replace(escapes, "")).not.toContain("_");
      expect(latexTable(tableOf(name))).not.toMatch(/\n ?[[*]/);
    };
    fc.assert(fc.property(names, check), { numRuns: 300 });
    expect(latexText("Zoë’s γ--中")).toBe("Zo{\\\"{e}}{'}s $\\gamma$-{}-[U+4E2D]");
  });
});

test("a PDF has the same bytes each time, and writes a letter that its font lacks as a code", async () => {
  const svg = blankDocument().createElementNS("http://www.w3.org/2000/svg", "svg");
  for (const side of ["width", "height"]) svg.setAttribute(side, "200pt");
  svg.innerHTML = '<text y="20">Zoë γ Я &lt;b&gt; &amp;amp; 中😀</text>';
  const pdf = await pdfOf(svg);
  expect(textIn(pdf)).toEqual(["Zoë γ Я <b> &amp; [U+4E2D][U+1F600]"]);
  expect(await pdfOf(svg)).toEqual(pdf);
});

test("CITATION.cff names this version", () => {
  expect(readFileSync("CITATION.cff", "utf8")).toContain(`\nversion: ${version}\n`);
});
