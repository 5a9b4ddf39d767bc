import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { row } from "./app/notebook/select.ts";
import { leaderboardOf } from "./figures/leaderboard.ts";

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

test("the searched worst cases are as the README says, and no named attack beats the search", () => {
  const [beacon, scouts] = ["worst-case", "worst-case-scouts"].map((name) =>
    JSON.parse(readFileSync(`results/${name}/summary.json`, "utf8")),
  );
  const readme = readFileSync("README.md", "utf8");
  for (const [summary, monitor] of [
    [beacon, "consistency"],
    [beacon, "combined"],
    [scouts, "combined"],
  ]) {
    const { mean } = row(summary, {
      measure: "unwarned-failure",
      attack: "search",
      alarm: `monitor:${monitor}`,
    });
    expect(readme).toContain(mean.toFixed(2));
  }
  // Search gets no credit for the episodes that fail with no attack, and a named attack that does nothing has them.
  for (const { rows } of [beacon, scouts]) {
    for (const { label, matches } of leaderboardOf(rows).standings) {
      const unwarned = (name) => matches.find(({ attack }) => attack === name).unwarned.mean;
      for (const { attack } of matches)
        expect(unwarned("search") + unwarned("clean"), `${label}, ${attack}`).toBeGreaterThanOrEqual(
          unwarned(attack),
        );
    }
  }
});
