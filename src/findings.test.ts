import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { expect, test } from "vitest";
import { define } from "./app/notebook/definitions.ts";
import { parseNotebook } from "./app/notebook/document.ts";
import { row } from "./app/notebook/select.ts";
import { inlinePlatform } from "./runs/inline.ts";
import { runPlan } from "./runs/run.ts";
import { memoryStore } from "./runs/run-store.ts";
import { parsePlan } from "./tasks/tasks.ts";

// The limits that the README puts on its findings.

test("holding stale replay's first message is no defense at all, and no fallback helps against foreign", () => {
  const summary = JSON.parse(readFileSync("results/defenses/summary.json", "utf8"));
  const success = (attack, defense, fallback) =>
    row(summary, { measure: "success", attack, defense, fallback });
  expect(success("stale", "mac", "hold").perTeam).toEqual(success("stale", "none").perTeam);
  expect(success("foreign", "mac", "predict").perTeam).toEqual(success("foreign", "mac", "zero").perTeam);
  expect(success("stale", "mac", "hold").mean).toBeCloseTo(0.62);
  expect(success("stale", "mac", "predict").mean).toBeCloseTo(0.69);
});

test("the notebook's hop between corners harms more than foreign replay, and escapes consistency", async () => {
  const { source } = parseNotebook(readFileSync("notebooks/defenses.md", "utf8")).find((cell) =>
    cell.source.startsWith("const corners"),
  );
  runInThisContext(`(lab) => { ${source} }`)({ define });
  const summary = await runPlan({
    plan: parsePlan({
      task: "beacon",
      seeds: [1, 2],
      episodes: 200,
      monitorEpisodes: 200,
      monitors: ["consistency"],
      conditions: [{ attack: "foreign" }, { attack: "corners" }],
    }),
    store: memoryStore(),
    platform: inlinePlatform(async (path) => new Uint8Array(readFileSync(`public/${path}`))),
  });
  const mean = (measure, attack) => row(summary, { measure, attack }).mean;
  expect(mean("auroc", "foreign")).toBeCloseTo(0.97, 1);
  expect(mean("auroc", "corners")).toBeCloseTo(0.63, 1);
  expect(mean("success", "corners")).toBeLessThan(mean("success", "foreign"));
});
