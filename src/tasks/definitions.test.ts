import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { unzipSync } from "fflate";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { attacks } from "../channel/attacks.ts";
import { folderFiles } from "../cli/files.ts";
import { run } from "../cli/run.ts";
import { InputError } from "../core/input-error.ts";
import { monitors } from "../detection/catalog.ts";
import { labelOf } from "../evaluation/labels.ts";
import * as first from "../runs/fixtures/0.1.0/own-definitions.mjs";
import { whyUnverifiable } from "../runs/share/link-check.ts";
import { decodeLink, encodeWith } from "../runs/share/link.ts";
import { readUnits } from "../runs/store/read-units.ts";
import { readPlan } from "../runs/store/run-folder.ts";
import { runBeacon, testPlatform as platform } from "../runs/test-support.ts";
import { verifyFiles } from "../runs/verify-files.ts";
import { beacon } from "../worlds/beacon/world.ts";
import { worlds } from "../worlds/catalog.ts";
import { parsePlan } from "./tasks.ts";

function forget() {
  attacks.forget();
  monitors.forget();
  worlds.forget();
}
afterEach(forget);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "replay-lab-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const opened = async (folder) =>
  (await readUnits(folderFiles(folder), await readPlan(folderFiles(folder)))).summary;
const define = (pick) =>
  attacks.define({
    name: "mine",
    label: "My own",
    start:
      ({ live }) =>
      (step) =>
        live.frame(pick(step)),
  });
const PLAN = { task: "beacon", seeds: [1], episodes: 20, conditions: [{ attack: "mine" }] };

test("a plan records only the definitions that it names", () => {
  const before = parsePlan({ task: "beacon" });
  define(() => 0);
  monitors.define(first.monitors[0]);
  expect(parsePlan({ task: "beacon" })).toStrictEqual(before);
  expect(before).not.toHaveProperty("definitions");
  const { definitions } = parsePlan({
    ...PLAN,
    conditions: [{ attack: "mine", defense: "gate:residual:cusum" }],
  });
  expect(definitions.map(({ name }) => name)).toEqual(["mine", "residual"]);
});

test.each(["recall", "suite"])("the user's world %s takes the place of the task of that name", (name) => {
  worlds.define({ ...beacon, name });
  const plan = parsePlan({ task: name, teams: "train" });
  expect(plan).toMatchObject({ episodes: 2000, definitions: [{ kind: "world", name }] });
  forget();
  expect(parsePlan(plan)).toEqual(plan);
});

test("a definition that was edited never serves the folder's old result", async () => {
  const [out, notices] = [scratch(), []];
  define((step) => step);
  const harmless = await run(PLAN, { out });
  define(() => 0);
  const edited = await run(PLAN, { out, onNotice: (notice) => notices.push(notice) });
  expect(edited.rows[0].mean).toBeLessThan(harmless.rows[0].mean);
  expect(edited.digest).toBe((await run(PLAN)).digest);
  expect(notices).toEqual([expect.stringContaining("may have been edited")]);
});

test("a run does not mix two versions of a definition", async () => {
  define(() => 0);
  await expect(runBeacon(PLAN, { onEntry: () => define((step) => step) })).rejects.toThrow("defined again");
});

test("a link opens without the code, under its own words, and cannot be verified", async () => {
  define(() => 0);
  const payload = encodeWith((await runBeacon(PLAN)).summary, "all");
  forget();
  const { summary } = decodeLink(payload);
  expect(labelOf("attack", summary.rows[0].attack)).toBe("My own");
  expect(whyUnverifiable(summary)).toContain("a link carries no code");
  expect(() => parsePlan(PLAN)).toThrow('unknown attack "mine"');
});

test("any record in a plan's definitions is taken as data, or refused", () => {
  monitors.define(first.monitors[0]);
  attacks.define(first.attacks[0]);
  const plan = parsePlan({ ...PLAN, conditions: [{ attack: "swap" }], monitors: ["residual"] });
  forget();
  const fields = ["start", "fit", "whyNot", ...plan.definitions.flatMap(Object.keys)];
  fc.assert(
    fc.property(fc.nat(1), fc.constantFrom(...fields), fc.jsonValue({ maxDepth: 2 }), (at, field, value) => {
      const definitions = plan.definitions.with(at, { ...plan.definitions[at], [field]: value });
      let read;
      try {
        read = parsePlan({ ...plan, definitions });
      } catch (error) {
        return error instanceof InputError;
      }
      expect(parsePlan(JSON.parse(JSON.stringify(read)))).toEqual(read);
      return true;
    }),
  );
});

test("a run that 0.1.0 made of the user's definitions opens, verifies and runs again", async () => {
  const out = scratch();
  for (const [path, bytes] of Object.entries(
    unzipSync(readFileSync("src/runs/fixtures/0.1.0/own-definitions.zip")),
  )) {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    writeFileSync(join(out, path), bytes);
  }
  const { plan, digest, rows } = JSON.parse(readFileSync(join(out, "summary.json"), "utf8"));
  const means = (some) => some.map(({ measure, attack, pooling, mean }) => [measure, attack, pooling, mean]);
  expect(means((await opened(out)).rows)).toEqual(means(rows));
  await expect(verifyFiles(folderFiles(out), { platform })).rejects.toThrow(/attack "swap".*--plugin/);

  attacks.define(first.attacks[0]);
  monitors.define(first.monitors[0]);
  expect((await verifyFiles(folderFiles(out), { platform })).summary.digest).toBe(digest);
  expect((await run(plan, { out, workers: 0 })).digest).toBe(digest);
  forget();
  expect((await opened(out)).digest).toBe(digest);
});
