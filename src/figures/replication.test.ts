import { expect, test } from "vitest";
import { parsePlan } from "../tasks/tasks.ts";
import { backdropOf } from "../tasks/backdrop.ts";
import { agreementSentence, replicationMarkdown, replications } from "./replication.ts";
import { row, success, UNDEFENDED } from "../tasks/test-support.ts";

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
