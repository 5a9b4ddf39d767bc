import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { encodeSafetensors } from "../../core/safetensors.ts";
import { inlineWorker } from "../../runs/inline.ts";
import { range } from "../../stats/describe.ts";
import { fisherTail } from "./chance.ts";
import { auditFiles, scoreAll } from "./audit.ts";
import { rowOf } from "../../logs/log.ts";
import { observationsOf } from "./observations.ts";
import { scoresCsv } from "./scores-csv.ts";
import { ofSender } from "./summary.ts";
import { answersOf, auditAnswers } from "./words.ts";

function fileOf(arrays) {
  const shapeOf = (array) => (Array.isArray(array) ? [array.length, ...shapeOf(array[0])] : []);
  const tensors = Object.entries(arrays).map(([name, array]) => [
    name,
    { shape: shapeOf(array), values: Float32Array.from(array.flat(Infinity)) },
  ]);
  return { name: "log.safetensors", blob: new Blob([encodeSafetensors(Object.fromEntries(tensors))]) };
}

const audit = (benign, suspect, layout) =>
  auditFiles(
    { benign: fileOf(benign), suspect: suspect && fileOf(suspect) },
    { pooling: null, seed: 1, layout },
  );
const aurocOf = ({ rows }, attack, monitor) =>
  rows.find((row) => row.measure === "auroc" && row.attack === attack && row.monitor === monitor);
const ofFirstMonitors = (rows) => rows.filter(({ monitor }) => ["knn", "pca", "repeat"].includes(monitor));

const random = randomStream("findings");
/** [episodes, steps, 2]: a place that drifts. */
const places = range(260).map(() => {
  let place = [2 * random.uniform() - 1, 2 * random.uniform() - 1];
  return range(8).map(() => (place = place.map((x) => x + 0.05 * random.normal())));
});
const each = (change, all = places) => all.map((steps) => steps.map(change));
const say = ([x, y]) => [x, y, x + y, x - y].map((value) => Math.tanh(value) + 0.01 * random.normal());
const messages = each(say);

test("three planted episodes lead the answer, though the log as a whole is not flagged", async () => {
  const suspect = structuredClone(messages.slice(200));
  for (const episode of [5, 17, 40]) suspect[episode][3][1] += 3;
  const { summary } = await audit({ messages: messages.slice(0, 200) }, { messages: suspect });
  const [{ alarms }] = summary.senders;
  expect(
    alarms.top
      .slice(0, 3)
      .map(({ episode }) => episode)
      .sort(),
  ).toEqual(["17", "40", "5"]);
  expect(auditAnswers(summary)[0]).toMatch(
    /^3 episodes stand out, .* \d+ of 60 suspect episodes raised an alarm, where chance would give about \d/,
  );
  expect(answersOf(summary)[0].sentence).toContain("Taken as a whole, it is not flagged");
});

test.each([
  // From scipy.stats.fisher_exact, with alternative="greater".
  [[8, 10, 1, 6], 0.02448],
  [[0, 10, 3, 10], 1],
  [[10, 10, 0, 10], 5.413e-6],
])("Fisher's test of %j", (counts, expected) => {
  expect(fisherTail(...counts)).toBe(expected);
});

test("a context shows a foreign replay, and changes no row of the monitors that do not use it", async () => {
  const [bare, { summary }] = [
    await audit({ messages }),
    await audit({ messages, places }, null, { context: "places" }),
  ];
  expect(aurocOf(summary, "foreign", "residual").low).toBeGreaterThan(0.95);
  expect(aurocOf(summary, "foreign", "combined").verdict).toBe("FLAGS");
  expect(aurocOf(bare.summary, "foreign", "residual")).toBeUndefined();
  expect(ofFirstMonitors(summary.rows)).toEqual(ofFirstMonitors(bare.summary.rows));
});

test("senders are replayed one at a time, beside the others and the context as logged", async () => {
  const both = places.map((steps, episode) =>
    steps.map((place, step) => [messages[episode][step], say(place)]),
  );
  const result = await audit({ both, places }, null, { axes: "episode,step,sender,dim", context: "places" });
  const { summary, sets, scorer } = result;
  for (const sender of [0, 1])
    expect(aurocOf(ofSender(summary, sender), "foreign", "agreement").verdict).toBe("FLAGS");
  const alone = (await audit({ messages })).summary.rows.map((row) => ({ sender: 0, ...row }));
  expect(ofFirstMonitors(ofSender(summary, 0).rows)).toEqual(ofFirstMonitors(alone));

  const { traffic } = sets.find(({ traffic }) => traffic.name === "stale");
  const [episode] = traffic.episodes;
  expect(observationsOf(traffic, 0, scorer.plan.logs.benign, { stride: 1 })[4]).toEqual({
    message: Float32Array.from(both[episode][0][0]),
    context: [Float32Array.from(places[episode][4])],
    peers: [Float32Array.from(both[episode][4][1])],
  });
  expect(await scoresCsv(result).text()).toMatch(/^format,set,episode,sender,knn/);
});

/** Each token is the last one, or now and then the next. */
function auditTokens(size) {
  const tokens = range(200).map(() => {
    let token = random.below(size);
    return range(12).map(() => (token = (token + Number(random.uniform() < 0.2)) % size));
  });
  return audit({ tokens }, null, { tokens: true });
}

test("motion flags random tokens", async () => {
  expect(aurocOf((await auditTokens(10)).summary, "random", "motion").verdict).toBe("FLAGS");
});

test.each([10, 500])("with %i tokens, every control is made of them", async (size) => {
  const { summary, sets } = await auditTokens(size);
  const { traffic } = sets.find(({ traffic }) => traffic.name === "random");
  const sent = new Set(range(traffic.log.steps.length).map((row) => String(rowOf(traffic.log, row))));
  expect(
    range(20)
      .flatMap(traffic.deliveries)
      .every(({ message }) => sent.has(String(message))),
  ).toBe(true);
  expect(answersOf(summary).map(({ attack }) => attack)).not.toContain("silence");
});

test("numbers that are no tokens are refused as tokens", async () => {
  await expect(audit({ messages }, null, { tokens: true })).rejects.toThrow("must be whole numbers");
});

test.each([
  ["Stale replay changes no message.", messages.map((steps) => steps.map(() => steps[0])), null],
  ["The sender always says the same, so there is nothing to audit.", each(() => [1, 1]), null],
  ["Too few episodes for any verdict", messages.slice(0, 6), messages.slice(6, 8)],
])("the answer opens with: %s", async (words, benign, suspect) => {
  const { summary } = await audit({ benign }, suspect && { suspect });
  expect(auditAnswers(summary)[0].slice(0, words.length)).toBe(words);
});

test("a wide message is audited by its leading components, and motion still sees a splice", async () => {
  const weights = range(300).map(() => [random.normal(), random.normal()]);
  const wide = each(
    ([x, y]) => weights.map(([a, b]) => a * x + b * y + 0.01 * random.normal()),
    places.slice(0, 160),
  );
  const { summary } = await audit({ wide });
  expect(aurocOf(summary, "splice:5", "motion").mean).toBeGreaterThan(0.9);
  expect(aurocOf(summary, "random", "knn").verdict).toBe("FLAGS");
});

test("several workers give the result of one", async () => {
  const many = range(1400).map(() => range(8).map(() => [random.normal()]));
  const { scorer, sets } = await audit({ m: many.slice(0, 200) }, { m: many.slice(200) });
  let spawned = 0;
  function spawn() {
    spawned++;
    const { api, ...worker } = inlineWorker();
    return { ...worker, api: { ...api, open: (plan, ...rest) => api.open(structuredClone(plan), ...rest) } };
  }
  const { scored } = await scoreAll(scorer, () => {}, { cores: 2, spawn });
  expect(scored[0].map(({ scores }) => scores)).toEqual(sets.slice(2).map(({ scores }) => scores));
  expect(spawned).toBe(2);
});
