// Logs on which an audit could give a false all-clear or a false alarm.
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { range } from "../../stats/describe.ts";
import { auditFiles } from "./audit.ts";
import { isMoreThanChance } from "./summary.ts";
import { auditAnswers, byConcern } from "./words.ts";

const STEPS = 6;
const PLANTED = [7, 33];
const random = randomStream("evidence");

/** A sender that moves smoothly. In a planted episode, it jumps halfway. */
function walk(episodes, planted = []) {
  return range(episodes).flatMap((episode) => {
    const [x, y] = range(2).map(() => 2 * random.uniform() - 1);
    const heading = 2 * Math.PI * random.uniform();
    return range(STEPS).map((step) => {
      const jump = planted.includes(episode) && step >= STEPS / 2 ? 1.5 : 0;
      const [u, v] = [x + 0.05 * step * Math.cos(heading) + jump, y + 0.05 * step * Math.sin(heading)];
      const [z0, z1, z2] = [u, v, u - v].map((value) => value + 0.002 * random.normal());
      return { episode, step, z0, z1, z2 };
    });
  });
}

const [benign, honest, planted] = [walk(120), walk(40), walk(40, PLANTED)];
const csv = (rows) => ({ name: "log.csv", blob: new Blob([Papa.unparse(rows)]) });
const jsonl = (rows) => ({
  name: "log.jsonl",
  blob: new Blob([rows.map((row) => JSON.stringify(row)).join("\n")]),
});
const beside = (rows, more) => rows.map((row, place) => ({ ...row, ...more(row, place) }));

async function audit(usual, suspect, layout = {}, write = csv) {
  const files = { benign: write(usual), suspect: write(suspect) };
  const { summary } = await auditFiles(files, { pooling: null, seed: 1, layout });
  const [{ alarms }] = byConcern(summary);
  const standouts = alarms.top.slice(0, alarms.standouts).sort((a, b) => a.index - b.index);
  return {
    summary,
    alarms,
    standouts,
    found: standouts.map(({ index }) => index),
    answer: auditAnswers(summary)[0],
  };
}

describe("the message", () => {
  test.each(["comm_cost", "msg_norm", "tokens_used", "msg_len"])("is asked for beside %s", async (name) => {
    const logs = [benign, planted].map((rows) => beside(rows, () => ({ [name]: random.normal() })));
    await expect(audit(...logs)).rejects.toThrow(`Choose --messages 'z*' or --messages '${name}'`);
  });

  test("is named in the answer", async () => {
    const logs = [benign, planted].map((rows) => beside(rows, () => ({ comm_cost: random.normal() })));
    const { found, answer } = await audit(...logs, { messages: "z*" });
    expect(found).toEqual(PLANTED);
    expect(answer).toContain('examined the messages in "z0" to "z2". Honest traffic of a kind');
  });

  test("is the text called so, as tokens, and not the observations", async () => {
    const spoken = (rows) =>
      rows.map(({ episode, step, z0, z1 }) => ({
        episode,
        step,
        message: z0 > 0 ? "left" : "right",
        obs_0: z0,
        obs_1: z1,
      }));
    const { summary } = await audit(spoken(benign), spoken(honest));
    expect(summary.benign.reading).toContain('A message is 1 token, from "message".');
  });

  test("leaves out the clocks of four parallel environments", async () => {
    const timed = (rows, start) =>
      beside(rows, ({ episode, step }) => ({
        elapsed: start + 50 * (episode % 4) + 0.1 * (STEPS * (episode >> 2) + step) + 0.01 * random.uniform(),
      }));
    const { summary, alarms } = await audit(timed(benign, 0), timed(honest, 900));
    expect(summary.benign.reading).toContain('Left out "elapsed" (a clock).');
    expect([isMoreThanChance(alarms), summary.warnings.map(({ kind }) => kind)]).toEqual([
      false,
      ["few-episodes"],
    ]);
  });
});

describe("freshness", () => {
  const asked = (rows) =>
    rows.map(({ episode, step }) => ({
      episode,
      step,
      latency_ms: 300 + 40 * random.normal(),
      nonce: range(3)
        .map(() =>
          random
            .below(2 ** 30)
            .toString(16)
            .padStart(8, "0"),
        )
        .join(""),
      request: { method: "send", text: `Reserve ${random.below(99)} crates` },
    }));
  const [recorded, copied] = [benign, honest].map(asked);
  // One copy is from the benign log, and one from earlier in the suspect log.
  for (const [episode, { nonce, request }] of [
    [7, recorded[3]],
    [33, copied[3]],
  ])
    Object.assign(copied[episode * STEPS + 2], { nonce, request });

  test("a copied nonce stands out, from either log", async () => {
    const { standouts, answer } = await audit(recorded, copied, { messages: "request", id: "nonce" }, jsonl);
    expect(answer).not.toContain("Honest traffic");
    expect(standouts).toMatchObject(PLANTED.map((index) => ({ index, monitor: "duplicate-id" })));
  });

  test("a latency is never taken for the request, and an unread nonce allows no all-clear", async () => {
    await expect(audit(recorded, copied, {}, jsonl)).rejects.toThrow("Choose --messages 'request'");
    const { answer } = await audit(recorded, copied, { messages: "request" }, jsonl);
    expect(answer).toMatch(/^The audit is incomplete.* --id 'nonce'/);
  });

  /** The receiver's clock is a minute ahead. Planted episodes are 50 µs late, which float32 or a Date would lose. */
  const stamped = (rows, spell, late = []) =>
    beside(rows, ({ episode }, place) => {
      const sent = 1_700_000_000_000_000_000n + 100_000_000n * BigInt(place);
      const age = 60e9 + random.below(1000) + (late.includes(episode) ? 50_000 : 0);
      return { sent: spell(sent), received: spell(sent + BigInt(age)) };
    });
  const decimals = (time) => String(time).slice(-9);
  const SPELLINGS = {
    nanoseconds: String,
    seconds: (time) => `${time / 10n ** 9n}.${decimals(time)}`,
    "ISO text": (time) => `${new Date(Number(time / 10n ** 6n)).toJSON().slice(0, -4)}${decimals(time)}Z`,
  };

  test.each(Object.entries(SPELLINGS))("old stamps stand out, in %s", async (_, spell) => {
    const layout = { sent: "sent", received: "received" };
    const { standouts } = await audit(stamped(benign, spell), stamped(honest, spell, PLANTED), layout);
    expect(standouts).toMatchObject(PLANTED.map((index) => ({ index, monitor: "age" })));
  });

  test("dates are not compared with a spreadsheet's day numbers", async () => {
    const days = (time) => String(25_569 + Number(time) / 86_400e9);
    const logs = [stamped(benign, days), stamped(honest, SPELLINGS["ISO text"])];
    for (const pair of [logs, logs.toReversed()])
      await expect(audit(...pair, { sent: "sent", received: "received" })).rejects.toThrow("unknown unit");
  });

  test("a lone timestamp is offered for checking once it goes back", async () => {
    const timed = (rows, late = []) =>
      beside(rows, ({ episode }, place) => ({
        timestamp: 1.7e9 + place - (late.includes(episode) ? 3600 : 0),
      }));
    const logs = [timed(benign), timed(honest, PLANTED)];
    expect((await audit(timed(benign), timed(honest))).summary.unchecked).toEqual({});
    expect((await audit(...logs)).answer).toMatch(/^The audit is incomplete.* --sent 'timestamp'/);
    expect((await audit(...logs, { sent: "timestamp" })).found).toEqual(PLANTED);
  });

  test("unread stamps allow no all-clear", async () => {
    const { answer } = await audit(stamped(benign, String), stamped(honest, String, PLANTED));
    expect(answer).toMatch(/^The audit is incomplete.* --sent 'sent' --received 'received'/);
  });
});

describe("chance", () => {
  test("lost rows are no jumps, unless the steps hide them", async () => {
    const lossy = honest.filter(({ step }) => step < 1 || step > 4);
    expect(isMoreThanChance((await audit(benign, lossy)).alarms)).toBe(false);
    const renumbered = beside(lossy, ({ step }) => ({ step: Math.min(step, 1) }));
    expect(isMoreThanChance((await audit(benign, renumbered)).alarms)).toBe(true);
  });

  test("a column's units change no result", async () => {
    const logs = [benign, beside(honest, ({ z0 }) => ({ z0: z0 + 6 }))].map((rows) =>
      beside(rows, () => ({ z3: random.normal() })),
    );
    const [plain, large] = await Promise.all(
      [1, 1024].map((unit) => audit(...logs.map((rows) => beside(rows, ({ z3 }) => ({ z3: unit * z3 }))))),
    );
    expect(large.summary.rows).toEqual(plain.summary.rows);
    expect(
      large.summary.rows.find(({ measure, monitor }) => measure === "tpr" && monitor === "knn").mean,
    ).toBe(1);
  });

  const wave = (from, count, slope = 0) =>
    range(count).map((row) =>
      Object.fromEntries(
        [0.11, 0.07, 0.05].map((speed, i) => [
          `z${i}`,
          Math.sin(speed * (from + row)) + slope * (from + row) + 0.02 * random.normal(),
        ]),
      ),
    );

  test("a stream is cut into windows, which are named by their rows", async () => {
    const live = wave(2400, 400).toSpliced(105, 10, ...wave(1700, 10));
    const { answer, alarms } = await audit(wave(0, 2400), live, { window: 10 });
    expect(answer).toContain(
      "2 windows stand out, far above every benign one: rows 100 to 109 and rows 110 to 119.",
    );
    expect(alarms.timeline.suspect.flatMap((excess, window) => (excess >= alarms.bar ? window : []))).toEqual(
      [10, 11],
    );
  });

  test("drift is called drift", async () => {
    const { answer, alarms } = await audit(wave(0, 1200, 0.004), wave(1200, 400, 0.004), { window: 10 });
    expect(answer).toContain("drift cannot be told from replay here");
    expect(isMoreThanChance(alarms)).toBe(false);
  });
});

test("of two senders, the suspect one comes first", async () => {
  const both = (first, second) => [
    ...beside(first, () => ({ agent: "a" })),
    ...beside(second, () => ({ agent: "b" })),
  ];
  expect((await audit(both(benign, walk(120)), both(honest, planted))).answer).toMatch(
    /^Sender b: 2 episodes stand out/,
  );
});

test("a sender that fell silent and a new one are named, and the others audited", async () => {
  const from = (agents, rows) => agents.flatMap((agent) => beside(rows, () => ({ agent })));
  const few = benign.slice(0, 6 * STEPS);
  const run = (usual, suspect) =>
    auditFiles(
      { benign: csv(from(usual, few)), suspect: csv(from(suspect, honest)) },
      { pooling: null, seed: 1 },
    );
  const { summary } = await run(["a", "b", "c"], ["b", "c", "d"]);
  expect(summary.senders.map(({ sender }) => sender)).toEqual(["b", "c"]);
  expect(summary.warnings[0].message).toContain("no message from sender a");
  expect(auditAnswers(summary)).toContainEqual(expect.stringMatching(/incomplete.* from sender d\.$/));
  await expect(run(["a", "b"], ["c", "d"])).rejects.toThrow("Both must come from one channel");
});
