import { version } from "../../../package.json";
import { attacks } from "../../channel/attacks.ts";
import { monitors as catalog } from "../../detection/catalog.ts";
import { SUSPECT } from "../../evaluation/labels.ts";
import { inlinePlatform } from "../../runs/inline.ts";
import type { Platform } from "../../runs/platform.ts";
import { runUnits } from "../../runs/run.ts";
import { memoryStore } from "../../runs/run-store.ts";
import { sum } from "../../stats/describe.ts";
import { findingsOf, type ScoredSet } from "./findings.ts";
import { comparableSenders, pairedLogs } from "./pairing.ts";
import { type LogFile, type Recording, readLog } from "../../logs/read.ts";
import { monitorsFor } from "./monitors.ts";
import { Scorer } from "./scoring.ts";
import type { AuditSettings, AuditSummary, LogFacts } from "./summary.ts";
import { auditUnits, usefulWorkers } from "./task.ts";
import { loggedTraffic } from "./traffic.ts";
import { warningsAboutFiles } from "./warnings.ts";
import { auditWork, type UnitResult } from "./work.ts";

export interface AuditProgress {
  stage: string;
  /** From 0 to 1, over the whole audit. */
  done: number;
}

export interface Audit {
  summary: AuditSummary;
  /** For each sender: the fit and donor episodes, which have no scores, and then the sets that were scored. */
  sets: ScoredSet[];
  scorer: Scorer;
}

/** Scores the suspect log against the benign one or, if there is none, replays made from the benign one. */
export async function auditFiles(
  files: { benign: LogFile; suspect: LogFile | null },
  { pooling, seed, layout = {} }: AuditSettings,
  onProgress: (progress: AuditProgress) => void = () => {},
  platform?: Platform,
): Promise<Audit> {
  /** Reports a stage that takes the audit from one share to another, once for each percent. */
  function stage(name: string, from: number, to: number): (done: number) => void {
    let told = -1;
    const tell = (done: number): void => {
      const percent = Math.floor(100 * (from + (to - from) * done));
      if (percent > told) onProgress({ stage: name, done: percent / 100 });
      told = percent;
    };
    tell(0);
    return tell;
  }
  const trusted = await readLog(files.benign, layout, {
    onProgress: stage("Reading the benign log", 0, 0.15),
  });
  const doubted =
    files.suspect &&
    (await readLog(files.suspect, layout, {
      like: trusted.chosen,
      onProgress: stage("Reading the suspect log", 0.15, 0.3),
    }));
  const { benign, suspect, skipped } = comparableSenders(trusted, doubted);
  const logs = pairedLogs(benign, suspect);
  const monitors = monitorsFor(logs.benign).map(({ name }) => name);
  const scorer = new Scorer({ format: 1, task: "audit", pooling, seed, logs, monitors });
  const designs = benign.logs.map((_, sender) => scorer.design(sender));

  const onScored = stage("Fitting the monitors and scoring episodes", suspect ? 0.3 : 0.15, 0.9);
  const cores = Math.min(platform?.cores ?? 1, usefulWorkers(scorer.plan));
  const { scored, unfitted } = await scoreAll(
    scorer,
    onScored,
    platform && cores > 1 ? { ...platform, cores } : undefined,
  );

  const onResampled = stage("Computing the intervals", 0.9, 1);
  const findings = scored.map((sets, sender) => {
    onResampled(sender / scored.length);
    return findingsOf(scorer, sender, sets);
  });
  const isUsed = ({ name }: { name: string }): boolean =>
    scorer.monitors.some((monitor) => monitor.name === name);
  const own = catalog.described().filter(({ kind }) => kind === "monitor");
  const omitted = [...new Set(designs.flatMap(({ omitted }) => omitted))].map((name) => attacks.label(name));
  const recordings = suspect ? [benign, suspect] : [benign];
  const notes = [
    "Logs measure detection, not harm: they do not show what a replay did to the receiver.",
    isUsed({ name: "repeat" }) &&
      "The repeat check assumes that the receiver remembers all earlier messages, and that a replay keeps every bit.",
    !suspect &&
      (benign.logs.length > 1 || benign.logs[0].context.dims > 0) &&
      "A made replay changes one sender's messages alone. The context and the other senders stay as logged, though a real receiver would have acted otherwise.",
    benign.chosen.isTokens &&
      !suspect &&
      "The random control draws from the sender's own tokens. There is no silence, since no token stands for it.",
    ...own.map(
      (record) =>
        !isUsed(record) &&
        `Your monitor "${record.name}" was left out, since it needs more than these logs hold.`,
    ),
    ...unfitted,
    omitted.length > 0 && `Left out, since they would not change episodes this short: ${omitted.join(", ")}.`,
    ...recordings.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
  ];

  const summary: AuditSummary = {
    format: 1,
    task: "audit",
    version,
    pooling,
    seed,
    ...(Object.keys(layout).length > 0 && { layout }),
    ...(own.some(isUsed) && { definitions: own.filter(isUsed) }),
    benign: factsOf(benign),
    suspect: suspect && factsOf(suspect),
    examined: benign.examined,
    unchecked: { ...suspect?.outline.unchecked, ...benign.outline.unchecked },
    ...(skipped.length > 0 && { skipped }),
    split: findings[0].facts.split,
    thresholds: findings[0].facts.thresholds,
    senders: findings.map(({ facts }) => facts),
    warnings: [...warningsAboutFiles(benign, suspect), ...findings.flatMap(({ warnings }) => warnings)],
    notes: [...new Set(notes.filter((note) => typeof note === "string"))],
    rows: findings.flatMap(({ rows }) => rows),
    scoreCurves: findings.flatMap(({ scoreCurves }) => scoreCurves),
    suspects: findings.flatMap(({ suspects }) => suspects),
  };
  const sets = designs.flatMap(({ log, split }, sender) => [
    ...(["fit", "donor"] as const).map((name) => ({
      traffic: loggedTraffic(name, log, split[name]),
      scores: new Map(),
    })),
    ...scored[sender].map((set) =>
      set.traffic.name === SUSPECT ? { ...set, excess: findings[sender].excess } : set,
    ),
  ]);
  return { summary, sets, scorer };
}

/** Runs the audit's units. `scored` is [senders][sets], and `unfitted` says why a monitor has no scores. */
export async function scoreAll(
  scorer: Scorer,
  onProgress: (done: number) => void,
  platform?: Platform,
): Promise<{ scored: ScoredSet[][]; unfitted: string[] }> {
  const { plan } = scorer;
  const store = memoryStore();
  const entries = await runUnits({
    plan,
    store,
    platform: platform ?? inlinePlatform(async () => new Uint8Array(), auditWork(scorer)),
    onProgress: ({ done }) => onProgress(done),
  });
  const scored = plan.logs.benign.map((_, sender) =>
    scorer.design(sender).sets.map((traffic): ScoredSet => ({ traffic, scores: new Map() })),
  );
  const unfitted: string[] = [];
  for (const { key, sender, monitor, slice, slices } of auditUnits(plan)) {
    const result = entries.get(key)?.result as UnitResult;
    if ("whyNone" in result) {
      unfitted.push(result.whyNone);
      continue;
    }
    const values = new Float64Array((await store.data(key)).buffer);
    let at = 0;
    for (const [set, { traffic, scores }] of scored[sender].entries()) {
      const all = scores.get(monitor) ?? new Float64Array(traffic.episodes.length);
      all.set(values.subarray(at, (at += result.counts[set])), Math.floor((all.length * slice) / slices));
      scores.set(monitor, all);
    }
  }
  return { scored, unfitted };
}

function factsOf({ name, logs, columns, account, notes }: Recording): LogFacts {
  return {
    name,
    episodes: new Set(logs.flatMap(({ ids }) => ids)).size,
    messages: sum(logs.map(({ steps }) => steps.length)),
    dims: logs[0].dims,
    columns,
    reading: [...account, ...notes],
  };
}
