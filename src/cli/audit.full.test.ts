import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { audit, reportOf } from "./audit.ts";
import { Scratch } from "./testing.ts";

const example = { benign: "public/audit/benign.npy", suspect: "public/audit/suspect.npy", seed: 1 };

const at = new Scratch();

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "replay-lab-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("an audit writes its summary, scores and figures, and the next one replaces them", async () => {
  const out = scratch();
  const read = (name) => readFileSync(join(out, name), "utf8");
  const report = reportOf(await audit({ ...example, out }));
  const { format, rows } = JSON.parse(read("summary.json"));
  expect(format).toBe(1);
  expect(report).toContain(`AUROC ${rows[0].mean.toFixed(3)}`);
  expect(report).toMatch(/^400 episodes of 12 steps in benign.npy/);
  expect(report).toContain("detection, not harm");
  expect(read("figures/auroc.svg")).toContain(rows[0].mean.toFixed(3));
  expect(read("scores.csv")).toMatch(/^format,set,episode,knn,pca,repeat,motion,combined,flagged.knn/);

  await audit({ ...example, suspect: undefined, out });
  expect(JSON.parse(read("summary.json")).suspect).toBeNull();
  expect(readdirSync(join(out, "figures"))).toHaveLength(12);
});

test("an audit leaves none of an earlier one's figures, and all of the user's", async () => {
  const out = scratch();
  await audit({ ...example, out });
  for (const name of ["sender-2-auroc.svg", "roc-residual.svg", "mine.svg"])
    writeFileSync(join(out, "figures", name), "");
  await audit({ ...example, out });
  expect(readdirSync(join(out, "figures")).filter((name) => /sender|residual|mine/.test(name))).toEqual([
    "mine.svg",
  ]);
});

test("an audit never writes over other results", async () => {
  const out = scratch();
  writeFileSync(join(out, "summary.json"), "{}");
  await expect(audit({ ...example, out })).rejects.toThrow("not from an audit");
  expect(readdirSync(out)).toEqual(["summary.json"]);
});

test.each([
  ["missing.npy", "Cannot read missing.npy: no such file"],
  ["public", "public is not a file"],
])("the log %s is refused, and nothing is written", async (benign, message) => {
  const out = scratch();
  await expect(audit({ ...example, benign, out })).rejects.toThrow(message);
  expect(readdirSync(out)).toEqual([]);
});

test("--fail-on-alarms exits with status 3 on a copied id, and with 0 on fresh ones", async () => {
  const log = (first) =>
    [
      "nonce,x",
      ...Array.from({ length: 60 }, (_, row) => `n${first + row},${Math.sin(row * row + first)}`),
    ].join("\n");
  at.write("benign.csv", log(0));
  at.write("fresh.csv", log(60));
  at.write("copied.csv", log(59));
  const start = "audit --benign benign.csv --window 5 --id nonce --out out --fail-on-alarms";
  expect((await at.startLab(`${start} --suspect fresh.csv`).ended).status).toBe(0);
  expect((await at.startLab(`${start} --suspect copied.csv`).ended).status).toBe(3);
  expect(await at.refusal(start)).toContain("needs --suspect");
});
