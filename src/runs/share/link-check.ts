import { type Plan, taskOf } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";
import { explainVersion, Mismatch, type Verification } from "../verification.ts";
import type { VerifyJob } from "../verify.ts";
import { decodeLink, encodeWith, type Linked } from "./link.ts";

/** Why computing a link's plan again could not bear it out, if that is so. */
export function whyUnverifiable({ plan, engine }: Summary<Plan>): string | null {
  if (/webgpu|web-llm/.test(engine)) {
    return "it was computed on a GPU, and no two GPUs are bound to round alike";
  }
  if (plan.definitions) {
    const names = plan.definitions.map(({ kind, name }) => `${kind} “${name}”`).join(", ");
    return `it needs its sender's plugin for the ${names}, and a link carries no code`;
  }
  return taskOf(plan).whyUnverifiable(plan) ?? null;
}

/** Computes a link's plan again, and throws a Mismatch unless the link shows what that gives. */
export async function verifyLink(linked: Linked, job: VerifyJob): Promise<Verification> {
  const { plan, version } = linked.summary;
  const { verifyRun } = await import("../verify.ts");
  const verified = await verifyRun({ ...job, plan });
  const found = firstDifference(linked, verified.summary);
  if (found) explainVersion(version, plan)(new Mismatch(`${found}.`));
  return {
    ...verified,
    compared: ["the digest, and every row, gate and curve, to the digits that the link carries"],
    unchecked: ["the version that it names"],
  };
}

/**
 * The first thing that a link shows and its plan does not give, or null if there is none.
 * The digest alone would not do: anyone can put a true digest beside false numbers.
 */
export function firstDifference(
  { summary: claimed, detail }: Linked,
  recomputed: Summary<Plan>,
): string | null {
  if (claimed.digest !== recomputed.digest) return "its digest is not the digest of its plan's results";
  // Through a link of its own, so that both sides are rounded alike.
  const payload = encodeWith(recomputed, detail);
  if (!payload) return "it leaves out results of its plan";
  const actual = decodeLink(payload).summary;

  const place = actual.rows.findIndex((row, index) => differ(row, claimed.rows[index]));
  if (place >= 0) {
    const [ours, theirs] = [actual.rows[place], claimed.rows.at(place)];
    const subject = [ours.training, ours.attack, ours.defense, ours.monitor].filter(Boolean).join(", ");
    const field = Object.entries({ ...theirs, ...ours }).find(([name]) =>
      differ(Reflect.get(ours, name), theirs && Reflect.get(theirs, name)),
    )?.[0] as keyof typeof ours;
    const shown = (value: unknown): string => JSON.stringify(value) ?? "nothing";
    return `for ${ours.measure} (${subject}) it gives ${shown(theirs?.[field])} as “${field}”, where the result is ${shown(ours[field])}`;
  }
  const parts = {
    rows: "it has rows that its plan does not give",
    engine: "it names an engine that did not make it",
    gates: "its gates differ",
    departures: "its departures from the protocol differ",
    scoreCurves: "its ROC curves or score distributions differ",
    trainingCurves: "its training curves differ",
  } as const;
  const part = (Object.keys(parts) as (keyof typeof parts)[]).find((name) =>
    differ(actual[name], claimed[name]),
  );
  return part ? parts[part] : null;
}

/** Decoding gives fields in one order, so equal values have equal JSON. */
function differ(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}
