import { CLEAN } from "../../channel/condition.ts";
import type { Fitted } from "../../detection/detector.ts";
import { type Monitor, NothingToFit } from "../../detection/monitor.ts";
import { type Pooling, pool } from "../../detection/pooling.ts";
import { Detectors } from "../../evaluation/detectors.ts";
import { Evaluator } from "../../evaluation/evaluator.ts";
import { SUSPECT } from "../../evaluation/labels.ts";
import type { RecordedEpisode } from "../../evaluation/recorded.ts";
import { scoreEpisodes } from "../../evaluation/scores.ts";
import { lengthOf } from "../../logs/log.ts";
import { range } from "../../stats/describe.ts";
import { heardIn } from "./heard.ts";
import { monitorsFor, needsScaling, poolingFor } from "./monitors.ts";
import { type Lens, strideOf } from "./observations.ts";
import { madeReplays } from "./replays.ts";
import { scalesOf } from "./scales.ts";
import { type Split, splitEpisodes } from "./split.ts";
import { LogSystem, type Sender } from "./system.ts";
import type { AuditPlan } from "./task.ts";
import { loggedTraffic, type Traffic } from "./traffic.ts";

/** Some episodes of one set, for one monitor. `sender` and `set` are places in their lists. */
export interface Part {
  sender: number;
  monitor: string;
  set: number;
  from: number;
  to: number;
}

/** What is scored of one sender. */
export interface Design extends Sender {
  lens: Required<Lens>;
  /** The calibration and test episodes, then the suspect log or each made replay. */
  sets: Traffic[];
  /** The replays that these episodes are too short for. */
  omitted: string[];
}

type LogEvaluator = Evaluator<RecordedEpisode, LogSystem>;

/** One monitor, fitted on one sender. */
interface Fit extends Pick<Part, "sender" | "monitor"> {
  evaluator: LogEvaluator;
  fitted: Fitted;
  pooling: Pooling;
  allowance: number;
}

/** Numbers in a batch. Small batches cost less garbage collection. A monitor with `ahead` is faster on large ones. */
const BATCH = { small: 10_000, large: 2_000_000 };

/** Has the evaluator score parts of an audit's sets. */
export class Scorer {
  readonly monitors: Monitor[];
  private readonly designs: Design[] = [];
  /** Only the last, since a fit on wide messages holds much memory. */
  private last?: Fit;

  constructor(readonly plan: AuditPlan) {
    this.monitors = monitorsFor(plan.logs.benign);
  }

  design(sender: number): Design {
    if (this.designs[sender]) return this.designs[sender];
    const [log, suspect] = [this.plan.logs.benign[sender], this.plan.logs.suspect?.[sender]];
    const split = splitEpisodes(log, !suspect);
    const own = { log, split, heard: heardIn(log) };
    const lens = { stride: strideOf(log), scales: scalesOf(log, suspect) };
    const part = (name: keyof Split): Traffic => loggedTraffic(name, log, split[name]);
    const { made, omitted } = suspect
      ? { made: [loggedTraffic(SUSPECT, suspect, Uint32Array.from(suspect.ids.keys()))], omitted: [] }
      : madeReplays(this.evaluatorOf(own, lens), part("test"));
    const sets = [part("calibration"), part("test"), ...made];
    return (this.designs[sender] = { ...own, lens, sets, omitted });
  }

  episodeScores(part: Part): number[] {
    const { fitted, pooling, allowance } = this.fit(part);
    const { log, episodes } = this.design(part.sender).sets[part.set];
    const most = fitted.start.ahead ? BATCH.large : BATCH.small;
    const scores: number[] = [];
    for (let from = part.from, to = from + 1, numbers = 0; to <= part.to; to++) {
      numbers += lengthOf(log, episodes[to - 1]) * log.dims;
      if (numbers < most && to < part.to) continue;
      for (const steps of this.stepScores({ ...part, from, to }))
        scores.push(pool(steps, pooling, allowance));
      [from, numbers] = [to, 0];
    }
    return scores;
  }

  /** [episodes, steps] */
  stepScores(part: Part): number[][] {
    const { evaluator, fitted } = this.fit(part);
    const traffic = this.design(part.sender).sets[part.set];
    const episodes = range(part.to - part.from).map((at) =>
      evaluator.system.episodeOf(traffic, part.from + at),
    );
    return scoreEpisodes(evaluator, CLEAN, [[fitted]], episodes, "skip").map(({ scores }) => scores[0][0]);
  }

  private fit({ sender, monitor: name }: Part): Fit {
    if (this.last?.sender === sender && this.last.monitor === name) return this.last;
    this.last = undefined;
    const monitor = this.monitors.find((own) => own.name === name) as Monitor;
    const design = this.design(sender);
    const { lens, split } = design;
    const evaluator = this.evaluatorOf(design, needsScaling(name) ? lens : { stride: lens.stride });
    // Not the evaluator's own, which would hold on to the fit set.
    const detectors = new Detectors(evaluator, {
      fit: split.fit.length,
      calibration: split.calibration.length,
    });
    const [fitted] = detectors.fitted(monitor);
    if (!fitted) throw new NothingToFit(detectors.whyUnfitted(monitor));
    const pooling = poolingFor(monitor, this.plan.pooling);
    // Only CUSUM needs a calibration to score. Thresholds are set later, from all units' scores.
    const detector = pooling === "cusum" ? detectors.calibrated([monitor])[0][0] : undefined;
    const allowance = detector?.calibration.allowance ?? 0;
    return (this.last = { sender, monitor: name, evaluator, fitted, pooling, allowance });
  }

  private evaluatorOf(sender: Sender, lens: Lens): LogEvaluator {
    return new Evaluator(new LogSystem(this.plan, sender, lens), { monitorEpisodes: 0 });
  }
}
