import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { runPlan } from "../runs/run.ts";
import { type Plan, unitsOf } from "../tasks/tasks.ts";
import { verifyRun } from "../runs/verify.ts";
import { InputError } from "../core/input-error.ts";
import { trialsStream } from "../runs/store/exports.ts";
import { parseStored } from "../runs/store/json.ts";
import { hasUnits } from "../runs/store/read-units.ts";
import { entryPath } from "../runs/store/run-folder.ts";
import { memoryStore, type RunStore } from "../runs/run-store.ts";
import type { Summary } from "../tasks/summary.ts";
import { about } from "./files.ts";
import { shardName } from "./folder-store.ts";
import { nodePlatform } from "./platform.ts";
import type { Reporter } from "./progress.ts";
import { checkedUnits, openRun, type SavedRun } from "./saved-run.ts";

const FIELDS = ["digest", "plan", "departures", "gates", "rows", "scoreCurves", "trainingCurves"] as const;
const claimSchema = z.looseObject({
  format: z.literal(1),
  version: z.string(),
  engine: z.string(),
  digest: z.string().nullable(),
});
type Claim = z.output<typeof claimSchema>;

/** Computes a run again. Says what matches, or throws an InputError that says what does not. */
export async function verify(path: string, options: Reporter & { workers?: number }): Promise<string> {
  const run = await openRun(path);
  const { files, plan } = run;
  const claim = await about(path, () => readClaim(run));
  const units = hasUnits(files, plan) ? await checkedUnits(run) : undefined;
  const job = { plan, platform: nodePlatform, ...options };
  const reused = await about(path, async () => {
    if (!units && claim.engine.includes("webgpu")) {
      throw new InputError(
        "Its teams were trained on a GPU, so it can be verified only with its units/ and teams/.",
      );
    }
    if (!units && files.has("trials.jsonl")) {
      // With no units/ to vouch for the trials, they must be kept to compare.
      const store = memoryStore();
      compareSummary(claim, await runPlan({ ...job, store }), "computing it again");
      await compareTrials(run, store);
      return [];
    }
    if (units) {
      // An edit shows in seconds, before the long part.
      const missing = unitsOf(plan).find(({ key }) => !files.has(entryPath(key)));
      if (missing) throw new InputError(`${entryPath(missing.key)} is missing.`);
      compareSummary(claim, units.summary, "units/");
      if (files.has("trials.jsonl")) await compareTrials(run, units.store);
    }
    const { summary, reused } = await verifyRun({
      ...job,
      original: units && { ...memoryStore(), ...units.store },
    });
    compareSummary(claim, summary, "computing it again");
    return reused;
  });
  const checked = ["summary.json", "trials.jsonl"].filter((name) => files.has(name)).join(" and ");
  const caveat = reused.length > 0 ? `Taken as given, and not computed again: ${reused.join(", ")}.\n` : "";
  return `Verified: computing ${path} again matches its ${checked}.\n${caveat}digest ${claim.digest}\n`;
}

async function readClaim({ files, stamp }: SavedRun): Promise<Claim> {
  if (stamp?.shard && stamp.shard.count > 1) {
    throw new InputError(`This is ${shardName(stamp.shard)}. Merge the shards, then verify the whole.`);
  }
  if (files.has("summary.json")) {
    const claim = parseStored(claimSchema, await files.read("summary.json"), "summary.json");
    if (claim.digest !== null) return claim;
  }
  throw new InputError("The run is unfinished, so it has no digest to verify.");
}

function compareSummary(claim: Claim, summary: Summary<Plan>, source: string): void {
  // Through JSON, as the claim went.
  const computed: Claim = JSON.parse(JSON.stringify(summary));
  const field = FIELDS.find((name) => !isDeepStrictEqual(claim[name], computed[name]));
  if (!field) return;
  const [said, found] = [claim[field], computed[field]];
  const at =
    Array.isArray(said) && Array.isArray(found)
      ? found.findIndex((item, i) => !isDeepStrictEqual(item, said[i]))
      : -1;
  const what =
    field === "digest"
      ? `has the digest ${claim.digest}, but ${source} gives ${summary.digest}`
      : `differs in ${field}${at >= 0 ? `[${at}]` : ""} from what ${source} gives`;
  const versions =
    claim.version === summary.version ? "" : ` Version ${claim.version} made it; this is ${summary.version}.`;
  throw new InputError(`Not verified: summary.json ${what}.${versions}`);
}

/** Reads only as far as the first difference, so an endless file cannot hold it up. */
async function compareTrials(
  { files, plan }: SavedRun,
  store: Pick<RunStore, "entries" | "data">,
): Promise<void> {
  const reader = files.stream("trials.jsonl").getReader();
  let held: Uint8Array = new Uint8Array();
  let line = 1;
  const differs = (): InputError =>
    new InputError(`Not verified: trials.jsonl was changed, first on line ${line}.`);
  try {
    for await (const expected of trialsStream(plan, store)) {
      for (let i = 0, j = 0; i < expected.length; i++, j++) {
        if (j === held.length) [held, j] = [(await reader.read()).value ?? new Uint8Array(), 0];
        if (held[j] !== expected[i]) throw differs();
        if (expected[i] === 10) line++;
        if (i === expected.length - 1) held = held.subarray(j + 1);
      }
    }
    if (held.length > 0 || !(await reader.read()).done) throw differs();
  } finally {
    await reader.cancel().catch(() => {});
  }
}
