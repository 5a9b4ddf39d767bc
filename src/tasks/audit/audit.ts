import { version } from "../../../package.json";
import { attacks } from "../../channel/attacks.ts";
import { messageMonitors, monitors as catalog } from "../../detection/catalog.ts";
import { range, sum } from "../../stats/describe.ts";
import { randomStream } from "../../core/random.ts";
import { scoreShape } from "../../detection/scoring.ts";
import type { ScoreCurve } from "../summary.ts";
import { SUSPECT } from "../../evaluation/labels.ts";
import { alignedWith } from "./columns.ts";
import { detectionRows, type MonitorScores } from "./detection.ts";
import { heardIn } from "./heard.ts";
import type { Log } from "./log.ts";
import { type LogFile, readLog } from "./read/read.ts";
import { fitScorer, type Scorer } from "./scoring.ts";
import { splitEpisodes } from "./split.ts";
import type { AuditSettings, AuditSummary, LogFacts, Suspect } from "./summary.ts";
import { loggedTraffic, madeReplays, type Traffic } from "./traffic.ts";
import { warningsAbout } from "./warnings.ts";

const MOST_SUSPECT = 10;

export interface AuditProgress {
  stage: string;
  /** From 0 to 1, over the whole audit. */
  done: number;
}

export interface Audit {
  summary: AuditSummary;
  /** Benign episodes that were used but not scored. */
  unscored: Traffic[];
  /** The calibration and test episodes, then the suspect ones, with each monitor's episode scores. */
  scored: { traffic: Traffic; scores: Float64Array[] }[];
  scorer: Scorer;
}

/** Scores the suspect log against the benign one or, if there is none, replays made from the benign one. */
export async function auditFiles(
  files: { benign: LogFile; suspect: LogFile | null },
  settings: AuditSettings,
  onProgress: (progress: AuditProgress) => void = () => {},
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
  const benign = await readLog(files.benign, stage("Reading the benign log", 0, 0.15));
  const suspect =
    files.suspect &&
    alignedWith(benign, await readLog(files.suspect, stage("Reading the suspect log", 0.15, 0.3)));

  stage("Fitting the monitors", suspect ? 0.3 : 0.15, 0.35);
  const { seed } = settings;
  const split = splitEpisodes(benign, !suspect, randomStream(seed, "audit", "split"));
  const part = (name: keyof typeof split): Traffic => loggedTraffic(name, benign, split[name]);
  const heard = heardIn(benign);
  const calibrationSet = part("calibration");
  const scorer = fitScorer(part("fit"), calibrationSet, heard, settings);
  const { made, omitted } = suspect
    ? { made: [loggedTraffic(SUSPECT, suspect, Uint32Array.from(suspect.ids.keys()))], omitted: [] }
    : madeReplays(benign, split, seed);

  const onScored = stage("Scoring episodes", 0.35, 0.9);
  const sets = [calibrationSet, part("test"), ...made];
  const sizes = sets.map(({ episodes }) => episodes.length);
  const scored = sets.map((traffic, place) => {
    const [before, total] = [sum(sizes.slice(0, place)), sum(sizes)];
    return {
      traffic,
      scores: scorer.episodeScores(traffic, (done) => onScored((before + done * sizes[place]) / total)),
    };
  });
  const [calibration, test, ...attacked] = scored;
  const monitors = messageMonitors().map(({ name, pooling }, monitor) => ({
    keys: {
      monitor: name,
      ...(scorer.poolings[monitor] !== pooling && { pooling: scorer.poolings[monitor] }),
    },
    threshold: scorer.thresholds()[monitor],
    calibration: calibration.scores[monitor],
    test: test.scores[monitor],
    suspects: new Map(attacked.map(({ traffic, scores }) => [traffic.name, scores[monitor]])),
  }));
  const rows = detectionRows(
    monitors,
    !suspect,
    randomStream(seed, "audit", "bootstrap"),
    stage("Resampling", 0.9, 1),
  );

  const definitions = catalog.described().filter(({ needs }) => needs === "messages");
  const summary: AuditSummary = {
    format: 1,
    task: "audit",
    version,
    ...settings,
    ...(definitions.length > 0 && { definitions }),
    benign: factsOf(benign),
    suspect: suspect && factsOf(suspect),
    split: { fit: split.fit.length, calibration: sizes[0], test: sizes[1], donor: split.donor.length },
    warnings: warningsAbout(benign, suspect, split, heard),
    notes: notesOn(benign, suspect, omitted),
    thresholds: Object.fromEntries(monitors.map(({ keys, threshold }) => [keys.monitor, threshold])),
    rows,
    scoreCurves: monitors.flatMap(curvesOf),
    suspects: attacked.flatMap(({ traffic, scores }) =>
      monitors.flatMap(({ keys, threshold }, monitor) =>
        mostSuspect(traffic, keys.monitor, scores[monitor], threshold),
      ),
    ),
  };
  return { summary, unscored: [part("fit"), part("donor")], scored, scorer };
}

function factsOf({ name, ids, steps, dims, columns }: Log): LogFacts {
  return { name, episodes: ids.length, messages: steps.length, dims, columns };
}

function notesOn(benign: Log, suspect: Log | null, omitted: string[]): string[] {
  const logs = suspect ? [benign, suspect] : [benign];
  const labels = omitted.map((name) => attacks.label(name));
  return [
    "Logs measure detection, not harm: they do not show what a replay did to the receiver.",
    "The repeat check assumes that the receiver remembers the whole benign log, and that a replay keeps every bit.",
    ...(labels.length > 0
      ? [`Left out, since they would not change episodes this short: ${labels.join(", ")}.`]
      : []),
    ...catalog
      .described()
      .filter(({ needs }) => needs !== "messages")
      .map(({ name }) => `Your monitor "${name}" was left out, since it does not say needs: "messages".`),
    ...logs.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
  ];
}

function curvesOf({ keys, calibration, test, suspects }: MonitorScores): ScoreCurve[] {
  return [["clean", calibration] as const, ...suspects].map(([attack, scores]) => ({
    attack,
    ...keys,
    ...scoreShape(test, scores),
  }));
}

function mostSuspect(traffic: Traffic, monitor: string, scores: Float64Array, threshold: number): Suspect[] {
  return range(scores.length)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, MOST_SUSPECT)
    .map((index) => ({
      attack: traffic.name,
      monitor,
      episode: traffic.log.ids[traffic.episodes[index]],
      index,
      score: scores[index],
      flagged: scores[index] > threshold,
    }));
}
