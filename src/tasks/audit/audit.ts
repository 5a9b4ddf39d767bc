import { version } from "../../../package.json";
import { attacks } from "../../channel/attacks.ts";
import { monitors as catalog } from "../../detection/catalog.ts";
import { sum } from "../../stats/describe.ts";
import { findingsOf, type ScoredSet } from "./findings.ts";
import { pairedLogs } from "./pairing.ts";
import { type LogFile, type Recording, readLog } from "./read/read.ts";
import { Scorer } from "./scoring.ts";
import type { AuditSettings, AuditSummary, LogFacts } from "./summary.ts";
import { scoreAll, type Threads, usefulThreads } from "./threads.ts";
import { loggedTraffic } from "./traffic.ts";
import { warningsAboutFiles } from "./warnings.ts";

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
  threads?: Threads,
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
  const benign = await readLog(files.benign, layout, {
    onProgress: stage("Reading the benign log", 0, 0.15),
  });
  const suspect =
    files.suspect &&
    (await readLog(files.suspect, layout, {
      like: benign.chosen,
      onProgress: stage("Reading the suspect log", 0.15, 0.3),
    }));
  const scorer = new Scorer({ pooling, seed, ...pairedLogs(benign, suspect, layout.tokens) });
  const designs = benign.logs.map((_, sender) => scorer.design(sender));

  const onScored = stage("Fitting the monitors and scoring episodes", suspect ? 0.3 : 0.15, 0.9);
  const scored = designs.map(({ sets }) =>
    sets.map((traffic): ScoredSet => ({ traffic, scores: new Map() })),
  );
  const unfitted = designs.map(() => new Map<string, string>());
  await scoreAll(
    scorer,
    ({ sender, monitor, set, from }, own, done) => {
      const { traffic, scores } = scored[sender][set];
      if (typeof own === "string") unfitted[sender].set(monitor, own);
      else
        scores
          .set(monitor, scores.get(monitor) ?? new Float64Array(traffic.episodes.length))
          .get(monitor)
          ?.set(own, from);
      onScored(done);
    },
    threads && { ...threads, cores: Math.min(threads.cores, usefulThreads(scorer)) },
  );

  const onResampled = stage("Resampling", 0.9, 1);
  const findings = scored.map((sets, sender) =>
    findingsOf(scorer, sender, sets, (done) => onResampled((sender + done) / scored.length)),
  );
  const isUsed = ({ name }: { name: string }): boolean =>
    scorer.monitors.some((monitor) => monitor.name === name);
  const own = catalog.described().filter(({ kind }) => kind === "monitor");
  const omitted = [...new Set(designs.flatMap(({ omitted }) => omitted))].map((name) => attacks.label(name));
  const recordings = suspect ? [benign, suspect] : [benign];
  const notes = [
    "Logs measure detection, not harm: they do not show what a replay did to the receiver.",
    "The repeat check assumes that the receiver remembers the whole benign log, and that a replay keeps every bit.",
    !suspect &&
      (benign.logs.length > 1 || benign.logs[0].context.dims > 0) &&
      "A made replay changes one sender's messages alone. The context and the other senders stay as logged, though a real receiver would have acted otherwise.",
    layout.tokens &&
      !suspect &&
      "The random control draws from the sender's own tokens. There is no silence, since no token stands for it.",
    ...own.map(
      (record) =>
        !isUsed(record) &&
        `Your monitor "${record.name}" was left out, since it needs more than these logs hold.`,
    ),
    ...unfitted.flatMap((reasons) => scorer.monitors.map(({ name }) => reasons.get(name))),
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
    split: findings[0].facts.split,
    thresholds: findings[0].facts.thresholds,
    senders: findings.map(({ facts }) => facts),
    warnings: [...warningsAboutFiles(benign, suspect), ...findings.flatMap(({ warnings }) => warnings)],
    notes: [...new Set(notes.filter((note) => typeof note === "string"))],
    rows: findings.flatMap(({ rows }) => rows),
    scoreCurves: findings.flatMap(({ scoreCurves }) => scoreCurves),
    suspects: findings.flatMap(({ suspects }) => suspects),
  };
  const sets = designs.flatMap(({ fit, split }, sender) => [
    ...[fit, loggedTraffic("donor", fit.log, split.donor)].map((traffic) => ({ traffic, scores: new Map() })),
    ...scored[sender],
  ]);
  return { summary, sets, scorer };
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
