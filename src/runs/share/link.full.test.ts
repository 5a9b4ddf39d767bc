import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatEstimate, formatNumber } from "../../figures/format.ts";
import { parsePlan, summarize, withinLimits } from "../../tasks/tasks.ts";
import { InputError } from "../../core/input-error.ts";
import { firstDifference, verifyLink, whyUnverifiable } from "./link-check.ts";
import { runBeacon, testPlatform } from "../test-support.ts";
import { toColumns } from "./link-columns.ts";
import { seal, unseal } from "./link-envelope.ts";
import { decodeLink, encodeLink, encodeWith } from "./link.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const shipped = (name) => JSON.parse(read(`../../../results/${name}/summary.json`));
const small = JSON.parse(read("../fixtures/link-format-1.json"));
const ADDRESS = "https://some-research-group.github.io/replay-lab/#/results?d=";

/** A link that passes its checksum, with its header or numbers changed as only a forger could. */
function forged(change) {
  const { tables, columns } = toColumns(small, "all");
  const header = structuredClone({ ...small, detail: "all", ...tables });
  return seal(header, change(header, columns) ?? columns);
}

function refusal(payload) {
  try {
    decodeLink(payload);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message;
  }
  return null;
}

const shown = ({ mean, low, high, perTeam, excluded, ...facts }) => ({
  ...facts,
  estimate: [mean, low, high].map((value) => formatNumber(value)),
  perTeam: perTeam.map((value) => formatNumber(value)),
  excluded: excluded?.map(({ team, value }) => [team, formatNumber(value)]),
});

const value = fc.double({ min: -200, max: 200, noNaN: true });
const text = fc.string({ unit: "binary", maxLength: 20 });
const teamValues = fc.array(fc.record({ team: fc.nat(2 ** 32 - 1), value }), { maxLength: 6 });
const row = fc
  .tuple(
    fc.record({ measure: text, mean: fc.option(value), low: fc.option(value), high: fc.option(value) }),
    fc.record(
      {
        attack: text,
        monitor: text,
        loss: fc.constant(0.25),
        verdict: fc.option(text),
        reason: text,
        excluded: teamValues,
      },
      { requiredKeys: [] },
    ),
    teamValues,
  )
  .map(([estimate, extras, teams]) => ({
    ...estimate,
    ...extras,
    level: 0.9875,
    n: teams.length,
    perTeam: teams.map((entry) => entry.value),
    teams: teams.map((entry) => entry.team),
  }));

describe("a link", () => {
  test("shows the digits and the text that its sender saw", () => {
    fc.assert(
      fc.property(fc.array(row, { maxLength: 30 }), fc.array(text, { minLength: 1 }), (rows, departures) => {
        const { summary } = decodeLink(encodeWith({ ...small, rows, departures }, "all"));
        expect(summary.rows.map(shown)).toEqual(withinLimits(small.plan, rows).map(shown));
        expect(summary).toMatchObject({
          plan: small.plan,
          digest: small.digest,
          gates: small.gates,
          departures,
        });
      }),
    );
  });

  test("keeps scores of any size within 1%, and rates within 0.005", () => {
    const score = fc.tuple(fc.double({ min: -7, max: 12, noNaN: true }), fc.constantFrom(1, -1, 0));
    fc.assert(
      fc.property(
        fc.array(score, { maxLength: 9 }),
        fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 17 }),
        (scores, roc) => {
          const quantiles = scores.map(([power, sign]) => sign * 10 ** power);
          const [curve] = decodeLink(
            encodeLink({ ...small, scoreCurves: [{ monitor: "knn", roc, quantiles }] }),
          ).summary.scoreCurves;
          for (const [place, rate] of roc.entries())
            expect(Math.abs(curve.roc[place] - rate)).toBeLessThan(0.00501);
          for (const [place, exact] of quantiles.entries()) {
            expect(Math.abs(curve.quantiles[place] - exact)).toBeLessThanOrEqual(0.0101 * Math.abs(exact));
          }
        },
      ),
    );
  });

  test("packs and unpacks columns of any length", () => {
    const column = fc.array(fc.integer({ min: -(2 ** 40), max: 2 ** 40 }), { maxLength: 400, size: "max" });
    fc.assert(
      fc.property(fc.array(column, { maxLength: 5 }), (columns) => {
        const { header, next } = unseal(seal({ line: "one\ntwo" }, columns));
        expect(header).toEqual({ line: "one\ntwo" });
        expect(columns.map((values) => values.map(next))).toEqual(columns);
        expect(next).toThrow("its numbers cannot be read");
      }),
    );
  });

  test("of format 1 opens onto the results that it was made from", () => {
    const linked = decodeLink(read("../fixtures/link-format-1.txt").trim());
    expect(linked.summary.plan).toEqual(parsePlan(small.plan));
    expect(linked.summary.rows.map(shown)).toEqual(withinLimits(small.plan, small.rows).map(shown));
    expect(firstDifference(linked, small)).toBeNull();
  });

  test("carries what a search found, and Verify checks it", () => {
    const summary = shipped("worst-case-scouts");
    const linked = decodeLink(encodeLink(summary));
    expect(linked.summary.replays).toEqual(
      summary.replays.map(({ schedule: _schedule, ...replay }) => replay),
    );
    expect(firstDifference(linked, summary)).toBeNull();
    linked.summary.replays[0].sentence = "It does nothing.";
    expect(firstDifference(linked, summary)).toContain("the replays that it describes");
  });

  test("from before 0.3.0 verifies without the rows and intervals that came since", () => {
    const [first] = small.rows;
    const lone = { ...first, n: 1, teams: [1], perTeam: [first.mean], low: null, high: null };
    const old = decodeLink(encodeLink({ ...small, rows: [lone] }));
    const rows = [
      { ...lone, n: 40, low: 0, high: 1 },
      { ...first, measure: "replay-success" },
    ];
    expect(firstDifference(old, { ...small, rows })).toBeNull();
    expect(firstDifference(old, { ...small, rows: [{ ...rows[0], mean: 0.123 }] })).toContain("“mean”");
  });

  test("names a team's file, but not the folder that it was in", () => {
    const plan = parsePlan({ task: "beacon", seeds: [1], teams: ["/data/private/mine.safetensors"] });
    expect(decodeLink(encodeLink({ ...small, plan })).summary.plan.teams).toEqual(["mine.safetensors"]);
  });

  test("needs a finished run, of a size that can be opened", () => {
    expect(() => encodeLink({ ...small, digest: null })).toThrow("Only a finished run");
    expect(() => encodeLink({ ...small, rows: Array(6001).fill(small.rows[0]) })).toThrow(
      "Export it as a zip",
    );
  });
});

describe("a link's length", () => {
  test("is under 2,000 for any one condition of the study, with its 20 training curves", () => {
    const study = shipped("study");
    for (const condition of study.plan.conditions) {
      const belongs = (item) => item.training === "blackout" && !item.monitor;
      const rows = study.rows.filter(
        (item) => belongs(item) && item.attack === condition.attack && item.defense === condition.defense,
      );
      const plan = parsePlan({ task: "beacon", teams: "train", conditions: [condition] });
      const trainingCurves = study.trainingCurves.filter(belongs);
      const payload = encodeLink({
        ...study,
        plan,
        departures: small.departures,
        rows,
        scoreCurves: [],
        trainingCurves,
      });
      expect((ADDRESS + payload).length).toBeLessThan(2000);
      expect(decodeLink(payload).detail).toBe("all");
    }
  });

  test.each(["study", "defenses", "worst-case", "two-bit"])(
    "is under 16,000 for %s, with every estimate and each team's success",
    (name) => {
      const summary = shipped(name);
      const payload = encodeLink(summary);
      expect((ADDRESS + payload).length).toBeLessThan(16_000);
      const linked = decodeLink(payload);
      const successes = ({ rows }) => rows.filter(({ measure }) => measure === "success").map(shown);
      expect(linked.summary.rows.map(formatEstimate)).toEqual(summary.rows.map(formatEstimate));
      expect(successes(linked.summary)).toEqual(successes(summary));
      expect(firstDifference(linked, summary)).toBeNull();
    },
  );
});

test.each([".", ")", " ", ").", ">,", " and so on", "。"])("a link followed by %j opens", (after) => {
  expect(decodeLink(encodeLink(small) + after)).toEqual(decodeLink(encodeLink(small)));
});

describe("a damaged link", () => {
  const payload = encodeLink(small);

  test("is called cut wherever it is cut", () => {
    for (let length = 1; length < payload.length; length++)
      expect(refusal(payload.slice(0, length))).toMatch(/cut short/);
  });

  test("is refused whichever character changes", () => {
    fc.assert(
      fc.property(fc.nat(payload.length - 1), fc.string({ minLength: 1, maxLength: 1 }), (place, letter) => {
        fc.pre(payload[place] !== letter);
        expect(refusal(payload.slice(0, place) + letter + payload.slice(place + 1))).toMatch(/link/);
      }),
    );
  });

  test.each([
    ["", "not a results link"],
    [payload.replace(/^1/, "2"), "needs a later Replay Lab"],
    [`1.${"A".repeat(100_000)}`, "longer than 100000 characters"],
    [forged((header) => void (header.digest = "<b>")), "no valid “digest”"],
    [forged((header) => void (header.rows.count = 1e9)), "no valid “rows”"],
    [forged((header) => void (header.rows.values.level = ["high"])), "no valid “level”"],
    [forged((header) => void (header.plan.episodes = 0)), "episodes: must be a whole number"],
    [forged((_, columns) => columns.slice(0, 2)), "its numbers cannot be read"],
  ])("names its fault (%#)", (damaged, message) => {
    expect(refusal(damaged)).toContain(message);
  });

  test("cannot inflate past its cap", () => {
    expect(seal({}, [Array(500_000).fill(0)])).toBeNull();
    const text = `1.${deflateRawSync(Buffer.alloc(50e6)).toString("base64url")}`;
    const sum = createHash("sha256").update(text).digest("hex").slice(0, 8);
    expect(refusal(`${text}.${sum}`)).toContain("unpacks to more than 500 kB");
  });

  test("that passes its checksum opens or is refused, and never throws a raw error", () => {
    const field = fc.constantFrom("plan", "gates", "detail", "rows", "scoreCurves", "departures");
    fc.assert(
      fc.property(field, fc.jsonValue(), (name, junk) => {
        refusal(forged((header) => void (header[name] = junk)));
        refusal(forged((header) => void (header.rows.values.teams = [junk])));
      }),
    );
    fc.assert(
      fc.property(fc.nat(), fc.nat(), fc.integer(), (column, place, junk) => {
        refusal(forged((_, columns) => void columns[column % columns.length].splice(place % 300, 1, junk)));
      }),
    );
  });

  test("cannot pass for the preregistered study by listing no departure", () => {
    const { summary } = decodeLink(forged((header) => void (header.departures = [])));
    expect(summary.departures.join()).toContain("where the study has 20");
  });
});

describe("verification", () => {
  const changedRow = (change) => ({ rows: [{ ...small.rows[0], ...change }, ...small.rows.slice(1)] });

  test.each([
    [{ digest: "0".repeat(64) }, "its digest is not"],
    [changedRow({ mean: 0.123 }), "gives 0.123 as “mean”"],
    [changedRow({ verdict: "HARM" }), "as “verdict”"],
    [changedRow({ perTeam: small.rows[0].perTeam.map((team) => team - 0.002) }), "as “perTeam”"],
    [{ rows: small.rows.slice(0, -1) }, "it gives nothing"],
    [{ rows: [...small.rows, small.rows[0]] }, "rows that its plan does not give"],
    [{ gates: small.gates.map((gate) => ({ ...gate, passed: true })) }, "its gates differ"],
    [{ engine: "by hand" }, "an engine"],
    [{ departures: ["None to speak of."] }, "its departures"],
    [{ scoreCurves: small.scoreCurves.slice(1) }, "ROC curves"],
  ])("catches false claims beside a true digest, and a false digest (%#)", (change, message) => {
    expect(firstDifference(decodeLink(encodeLink({ ...small, ...change })), small)).toContain(message);
  });

  test.each([
    [{ engine: "simd+tfjs-webgpu" }, "GPU"],
    [{ plan: parsePlan({ task: "beacon", seeds: [1], teams: ["mine.safetensors"] }) }, "own weights"],
    [{ plan: parsePlan({ task: "two-bit", sender: "tfjs:./mine" }) }, "language model of its sender's own"],
  ])("says why it cannot be done (%#)", (change, reason) => {
    expect(whyUnverifiable({ ...small, ...change })).toContain(reason);
  });

  test("passes for a link to one team's run that was stored without notes on its episodes", async () => {
    const conditions = [{ attack: "clean" }, { attack: "stale" }];
    const { summary, store } = await runBeacon({ seeds: [1], episodes: 30, conditions });
    const bare = [...(await store.entries())].map(([key, { notes: _notes, ...entry }]) => [key, entry]);
    const linked = decodeLink(encodeLink(summarize(summary.plan, new Map(bare))));
    expect(firstDifference(linked, summary)).toContain("for harm");
    expect((await verifyLink(linked, { platform: testPlatform })).summary).toEqual(summary);
  });

  test("is offered for shipped teams and offered models", () => {
    expect(whyUnverifiable(small)).toBeNull();
    expect(whyUnverifiable({ ...small, plan: parsePlan({ task: "two-bit" }) })).toBeNull();
  });
});
