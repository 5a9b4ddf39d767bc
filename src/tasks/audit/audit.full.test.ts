import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { quantile, range } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import { shareFlagged } from "../../detection/scoring.ts";
import { auroc } from "../../stats/roc.ts";
import { auditFiles } from "./audit.ts";
import { scoresCsv } from "./scores-csv.ts";
import { traceOf } from "./trace.ts";
import { answersOf, auditAnswers } from "./words.ts";

/** [episodes, steps, 4]: walks round a circle, so every message is near many others and equal to none. */
function walks(seed, count, lengthOf = () => 8) {
  const random = randomStream(seed);
  return range(count).map((episode) => {
    const start = 2 * Math.PI * random.uniform();
    return range(lengthOf(episode)).map((step) => {
      const [x, y] = [Math.cos(start + step / 9), Math.sin(start + step / 9)];
      return [x, y, x + y, x - y].map((value) => value + 0.01 * random.normal());
    });
  });
}

function csv(episodes, { columns = "a,b,c,d", idOf = String } = {}) {
  const rows = episodes.flatMap((steps, episode) =>
    steps.map((message, step) => [idOf(episode), step, ...message]),
  );
  return { name: "log.csv", blob: new Blob([`episode,step,${columns}\n${rows.join("\n")}`]) };
}

const audit = (benign, suspect = null, settings = {}) =>
  auditFiles({ benign, suspect }, { pooling: null, seed: 1, ...settings });
const rowOf = ({ rows }, measure, attack, monitor) =>
  rows.find((row) => row.measure === measure && row.attack === attack && row.monitor === monitor);

const usual = walks("benign", 420);
const benign = csv(usual);
const fresh = walks("suspect", 60);

describe("with a suspect log", () => {
  const tampered = structuredClone(fresh);
  for (const episode of range(57)) tampered[episode][5][2] += episode === 17 ? 9 : 1;
  const idOf = (episode) => (episode === 17 ? "=1+1" : `run-${episode}`);
  const audited = audit(benign, csv(tampered, { idOf }));

  test("tampering is flagged, and the worst episode and step are named", async () => {
    const { summary } = await audited;
    expect(summary.split).toEqual({ fit: 140, calibration: 140, test: 140, donor: 0 });
    expect(summary.warnings).toEqual([]);
    expect(summary.notes[0]).toContain("detection, not harm");
    expect(answersOf(summary)).toMatchObject([
      { attack: "suspect", sentence: "Flagged by kNN, PCA, Motion and Combined, but not by Repeat check." },
    ]);
    expect(summary.suspects[0]).toMatchObject({ monitor: "knn", episode: "=1+1", flagged: true });
    const trace = traceOf(await audited, summary.suspects[0]);
    expect(trace.peakStep).toBe(5);
    expect(trace.scores[5]).toBe(summary.suspects[0].score);
  });

  test("the summary follows from scores.csv, which has every episode once", async () => {
    const { summary } = await audited;
    const text = await scoresCsv(await audited).text();
    const { data } = Papa.parse(text, { header: true, skipEmptyLines: true });
    const scores = (set) => data.filter((row) => row.set === set).map((row) => Number(row.pca));
    expect([data.length, new Set(data.map((row) => row.episode)).size]).toEqual([480, 480]);
    expect(text).toContain(`"'=1+1"`);
    const threshold = quantile(scores("calibration"), 0.99);
    expect(summary.thresholds.pca).toBe(threshold);
    expect(rowOf(summary, "auroc", "suspect", "pca").mean).toBe(auroc(scores("test"), scores("suspect")));
    expect(rowOf(summary, "tpr", "suspect", "pca").mean).toBe(shareFlagged(scores("suspect"), threshold));
    expect(rowOf(summary, "false-alarm", "clean", "pca").mean).toBe(shareFlagged(scores("test"), threshold));
  });

  test("columns in another order are matched by name", async () => {
    const reversed = tampered.map((steps) => steps.map((message) => message.toReversed()));
    const { summary } = await audit(benign, csv(reversed, { idOf, columns: "D,C,B,A" }));
    expect(summary.rows).toEqual((await audited).summary.rows);
    expect(summary.warnings).toEqual([]);
  });

  test("more benign traffic is not flagged", async () => {
    const { summary } = await audit(benign, csv(fresh));
    expect(answersOf(summary)[0].noticed).toBe(false);
    expect(auditAnswers(summary)[0]).toMatch(/^No alarm was raised|Chance could explain that/);
    expect(rowOf(summary, "auroc", "suspect", "repeat").mean).toBe(0.5);
  });

  test("one suspect episode has no interval and no verdict, and says why", async () => {
    const { summary } = await audit(benign, csv(fresh.slice(0, 1)));
    const reason = expect.stringContaining("two episodes");
    expect(rowOf(summary, "auroc", "suspect", "knn")).toMatchObject({ low: null, verdict: null, reason });
  });

  test("29 suspect episodes have an interval, but no verdict", async () => {
    const { summary } = await audit(benign, csv(tampered.slice(0, 29)));
    expect(rowOf(summary, "auroc", "suspect", "knn")).toMatchObject({
      low: expect.any(Number),
      verdict: null,
    });
    expect(answersOf(summary)[0].sentence).toContain("A verdict needs at least 30");
    expect(auditAnswers(summary)[0]).toContain("29 of 29 suspect episodes raised an alarm");
  });

  test("a long episode is traced around its peak", async () => {
    const long = walks("long", 2, () => 500);
    long[1][300][0] = 9;
    const audited = await audit(benign, csv(long));
    const { length, peakStep, steps } = traceOf(audited, audited.summary.suspects[0]);
    expect([length, peakStep, steps[0], steps.at(-1)]).toEqual([500, 300, 240, 359]);
  });
});

describe("with no suspect log", () => {
  test("only the repeat check notices a foreign replay, motion a stale one, and the distances noise", async () => {
    const { summary } = await audit(benign);
    expect(
      Object.fromEntries(answersOf(summary).map(({ attack, sentence }) => [attack, sentence])),
    ).toMatchObject({
      stale: "Flagged by Repeat check, Motion and Combined, but not by kNN and PCA.",
      foreign: "Flagged by Repeat check, but not by kNN, PCA, Motion and Combined.",
      "delay:5": expect.stringMatching(/^Flagged by Repeat check.* but not by kNN(,| and) PCA/),
      "splice:5": expect.stringMatching(/^Flagged by Repeat check.* but not by kNN(,| and) PCA/),
      random: "Flagged by kNN, PCA, Motion and Combined, but not by Repeat check.",
    });
    expect(auditAnswers(summary)[0]).toMatch(/Only the repeat check would flag foreign replay/);
    expect(rowOf(summary, "auroc", "stale", "knn").high).toBeLessThan(0.3);
  });

  test("pooling by the minimum turns a stale replay's AUROC round", async () => {
    const row = rowOf((await audit(benign, null, { pooling: "min" })).summary, "auroc", "stale", "knn");
    expect(row.pooling).toBe("min");
    expect(row.low).toBeGreaterThan(0.7);
  });

  test("CUSUM forgives benign steps and adds up the others", async () => {
    const { summary } = await audit(benign, null, { pooling: "cusum" });
    const curve = (attack, monitor) =>
      summary.scoreCurves.find((c) => c.attack === attack && c.monitor === monitor);
    expect(curve("stale", "repeat").quantiles[0]).toBe(7);
    expect(curve("clean", "pca").quantiles[0]).toBe(0);
  });

  test("a foreign replay is a donor's episode, of about the victim's length", async () => {
    const { sets } = await audit(csv(walks("uneven", 200, (episode) => 1 + (episode % 20))));
    const all = (traffic) =>
      range(traffic.episodes.length).map((index) => traffic.deliveries(index).map(({ message }) => message));
    const [test, foreign, donor] = ["test", "foreign", "donor"].map((name) =>
      all(sets.find((s) => s.traffic.name === name).traffic),
    );
    const donated = new Set(donor.flat().map(String));
    expect(foreign.flat().every((message) => donated.has(String(message)))).toBe(true);
    expect(foreign.flat().length / test.flat().length).toBeGreaterThan(0.8);
  });

  test("attacks that cannot change one-step episodes are left out, with a note", async () => {
    const { summary } = await audit(csv(walks("short", 40, () => 1)));
    expect(answersOf(summary).map(({ attack }) => attack)).toEqual(["foreign", "random", "silence"]);
    expect(summary.notes.at(-1)).toContain("Stale replay, Delay (5), Splice (5)");
  });

  test("the smallest and dullest log still gives numbers", async () => {
    const { summary } = await audit(csv(Array(4).fill([[0]]), { columns: "a" }));
    expect(summary.rows.map((row) => row.mean).filter((value) => value !== 0 && value !== 0.5)).toEqual([]);
  });

  test("the seed alone decides the result", async () => {
    const small = csv(usual.slice(0, 40));
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => audit(small, null, { seed })));
    expect(again.summary).toEqual(first.summary);
    expect(other.summary.rows).not.toEqual(first.summary.rows);
  });
});

test.each([
  ["overlap", "a copy of 3 of the 63 episodes", benign, csv([...fresh, ...usual.slice(0, 3)])],
  [
    "overlap",
    "50% of the messages",
    benign,
    csv(fresh.map((steps, i) => [...steps.slice(4), ...usual[i].slice(4)])),
  ],
  ["duplicates", "2 of the 422 episodes", csv([...usual, usual[0], usual[0]]), null],
  ["length", "suspect ones 9.0 (9 to 9)", benign, csv(walks("longer", 40, () => 9))],
  [
    "length",
    "suspect ones 8.0 (4 to 12)",
    benign,
    csv(walks("both ways", 40, (episode) => (episode % 2 ? 4 : 12))),
  ],
  ["columns", "matched by position", benign, csv(fresh, { columns: "w,x,y,z" })],
  ["few-episodes", "there are 20", csv(usual.slice(0, 60)), csv(fresh)],
])("a warning of %s says %s", async (kind, words, benign, suspect) => {
  const { summary } = await audit(benign, suspect);
  expect(summary.warnings).toEqual([{ kind, message: expect.stringContaining(words) }]);
});

test.each([
  ["one number throughout in 420 of the 420", () => [-1, -1, -1, -1]],
  ["repeats the one before in 420 of the 420", (steps) => steps.at(-1)],
])("padding that is %s is pointed out, and so is what it does to the repeat check", async (words, fill) => {
  const { summary } = await audit(csv(usual.map((steps) => [...steps, fill(steps)])));
  expect(summary.warnings).toEqual([
    { kind: "padding", message: expect.stringContaining(words) },
    { kind: "always-fires", message: expect.stringContaining("Messages recur in 100% of benign episodes") },
  ]);
});

test("too few episodes, and files of two channels, are refused", async () => {
  await expect(audit(csv(usual.slice(0, 3)))).rejects.toThrow(
    "at least 4 benign episodes, and the file has 3",
  );
  await expect(audit(benign, csv([[[1]]], { columns: "a" }))).rejects.toThrow("4 numbers in log.csv but 1");
});

test("the shipped example hides its replays from the repeat check", async () => {
  const [benign, suspect] = ["benign.npy", "suspect.npy"].map((name) => ({
    name,
    blob: new Blob([readFileSync(`public/audit/${name}`)]),
  }));
  const { summary } = await audit(benign, suspect);
  expect(summary.warnings).toEqual([]);
  expect(rowOf(summary, "tpr", "suspect", "repeat").mean).toBe(0);
  expect(rowOf(summary, "auroc", "suspect", "pca").low).toBeGreaterThan(0.5);
});
