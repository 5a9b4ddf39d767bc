import { monitorsIn } from "../../channel/condition.ts";
import { isUnwarned } from "../../channel/warning.ts";
import { InputError } from "../../core/input-error.ts";
import { NothingToFit } from "../../detection/monitor.ts";
import { Evaluator } from "../../evaluation/evaluator.ts";
import type { EpisodeOutcome } from "../../evaluation/log.ts";
import { blockNotes } from "../../evaluation/tally.ts";
import { eachTest, testMonitors } from "../../evaluation/watch.ts";
import { Searcher } from "../../search/searcher.ts";
import { range } from "../../stats/describe.ts";
import { onlookers } from "../play/units.ts";
import type { Host, Outcome, TaskWork } from "../task.ts";
import { allMonitors, type ExternalPlan } from "./plan.ts";
import type { Surveyed } from "./request.ts";
import { blockResult } from "./results.ts";
import { REPEATED_EPISODES, SEARCH_EPISODES, TRACED_FAILURES_AMONG } from "./sizes.ts";
import { type ExternalEpisode, type ExternalResult, ExternalSystem } from "./system.ts";
import { type Trace, Tracer } from "./trace.ts";
import { decodeEpisodes, type ExternalOutcome, encodeEpisodes } from "./trials.ts";
import { type ExternalUnit, externalUnits, type PlayUnit, watchedIn } from "./units.ts";

type PlayedEpisode = EpisodeOutcome & ExternalResult;

/** Computes a plan's units by playing a user's program. */
export class ExternalWork implements TaskWork<ExternalPlan, never> {
  /** How many episodes have been asked for, whether they had to be played or not. */
  asked = 0;
  private readonly units: Map<string, ExternalUnit>;
  private readonly finished = new Set<string>();
  /** Only one team's, since it holds recordings and monitors. */
  private last?: Evaluator<ExternalEpisode, ExternalSystem>;

  constructor(
    private readonly plan: ExternalPlan,
    private readonly surveyed: Surveyed,
  ) {
    this.units = new Map(externalUnits(plan).map((unit) => [unit.key, unit]));
    surveyed.program.announce?.(plan.links);
  }

  /** Units that the run holds already, which are not played again beside their neighbours. */
  skip(keys: Iterable<string>): void {
    for (const key of keys) this.finished.add(key);
  }

  shareLeft(): number {
    return 1 - this.finished.size / this.units.size || 1;
  }

  async run(_plan: ExternalPlan, keys: string[], _engine: unknown, host: Host): Promise<void> {
    for (const unit of keys.map((key) => this.units.get(key) as ExternalUnit)) {
      try {
        if (unit.kind === "play") await this.play(this.withNeighbours(unit), host);
        else await host.finish(unit.key, this.watch(unit.team));
      } catch (error) {
        throw error instanceof NothingToFit
          ? new InputError(`${error.message} Raise monitor_episodes.`)
          : error;
      }
    }
  }

  async inspect(): Promise<never> {
    throw new Error("The task itself shows a stored trial.");
  }

  /** Whether a finished unit's first episodes come out the same today. */
  playsAsBefore({ team, condition }: PlayUnit, data: Uint8Array): boolean {
    const evaluator = this.evaluatorOf(team);
    const before = decodeEpisodes(data).slice(0, REPEATED_EPISODES);
    const now = evaluator.play(condition, this.afresh(team, before.length)) as ExternalResult[];
    return now.every(({ hash }, index) => hash === before[index].hash);
  }

  /** The same condition's next blocks, which a program that plays many episodes at a time plays with it. */
  private withNeighbours(unit: PlayUnit): PlayUnit[] {
    // A finished unit is played again only to check it, so it goes alone.
    if (this.finished.has(unit.key)) return [unit];
    const { block } = this.plan;
    const [first, size] = [unit.first / block, this.evaluatorOf(unit.team).system.block / block];
    return range(size - (first % size))
      .map(
        (offset) => this.units.get(unit.key.replace(/\d+$/, String(first + offset))) as PlayUnit | undefined,
      )
      .filter(
        (own): own is PlayUnit =>
          own !== undefined &&
          !this.finished.has(own.key) &&
          own.needs.every((key) => this.finished.has(key)),
      );
  }

  private async play(units: PlayUnit[], host: Host): Promise<void> {
    const { plan } = this;
    const [{ team, condition, first }] = units;
    const evaluator = this.evaluatorOf(team);
    const monitors = onlookers(plan, condition);
    const shown = [...new Set([...monitors, ...monitorsIn(condition)])];
    if (shown.length > 0) evaluator.calibrate(allMonitors(plan), condition);

    const episodes = units.flatMap((unit) => evaluator.episodes("evaluation", unit.first, unit.trials.count));
    // A batch of another size may round otherwise, so a batched program is checked in the survey alone.
    const again =
      first > 0 || this.surveyed.program.isBatched
        ? []
        : this.afresh(team, Math.min(REPEATED_EPISODES, units[0].trials.count));
    const mayTrace =
      plan.traced > 0 && plan.tracesFailures ? Math.max(plan.traced, TRACED_FAILURES_AMONG) : plan.traced;
    const tracers: Tracer[] = [];
    const all = [...episodes, ...again];
    const played = evaluator.evaluate(condition, monitors, all, (index) => {
      if (index >= episodes.length || all[index].number >= mayTrace) return undefined;
      return (tracers[index] = new Tracer(
        shown.map((name) => ({ name, links: evaluator.statistics(name, condition, all[index]) })),
      ));
    }) as PlayedEpisode[];
    const repeats = played.splice(episodes.length);
    const outcomes = played.map(({ untouched, early, raised, ...outcome }, index): ExternalOutcome => {
      const varied =
        index < repeats.length && repeats[index].hash !== outcome.hash && !raised && !repeats[index].raised;
      return { ...outcome, incidents: { looped: outcome.looped, untouched, early, varied, raised } };
    });

    for (const unit of units) {
      const [own, traced] = [outcomes.splice(0, unit.trials.count), tracers.splice(0, unit.trials.count)];
      const data = encodeEpisodes(
        own,
        this.keptTraces(unit, own, traced),
        plan.warnWithin,
        evaluator.replayOf(condition),
      );
      const result = await blockResult(plan, unit, async (key) => (key === unit.key ? data : host.data(key)));
      await host.finish(unit.key, { result, data, notes: { engine: "python", block: blockNotes(own) } });
      this.finished.add(unit.key);
    }
  }

  /** Those of the plan's first episodes, and of a few failures in each block, the unwarned ones first. */
  private keptTraces({ first }: PlayUnit, outcomes: ExternalOutcome[], tracers: Tracer[]): (Trace | null)[] {
    const { traced, warnWithin = Infinity, returns, links } = this.plan;
    const [early, later] = [true, false].map((isEarly) =>
      range(tracers.length).filter((index) => tracers[index] && first + index < traced === isEarly),
    );
    const isWarned = (index: number): number =>
      Number(!isUnwarned(outcomes[index], outcomes[index].alarmStep, warnWithin));
    const failures = returns.includes("success")
      ? later.filter((index) => !outcomes[index].success).sort((a, b) => isWarned(a) - isWarned(b))
      : later.sort((a, b) => outcomes[a].return - outcomes[b].return);
    const kept = new Set([...early, ...failures.slice(0, Math.ceil(traced / 4))]);
    return range(Math.max(-1, ...kept) + 1).map((index) =>
      kept.has(index) ? tracers[index].trace(links) : null,
    );
  }

  private watch(team: number): Outcome {
    const { plan } = this;
    const tests = testMonitors(this.evaluatorOf(team), plan.monitors, watchedIn(plan));
    const result = eachTest(tests, (tested) => {
      const intervals = plan.systems.length === 1 && tested.intervals();
      return { ...tested.test, episodes: tested.episodes, ...(intervals && { intervals }) };
    });
    return { result, data: new Uint8Array(0), notes: { engine: "python" } };
  }

  /** The first reported episodes, to be played even if their outcome is known. */
  private afresh(team: number, count: number): ExternalEpisode[] {
    const episodes = this.evaluatorOf(team).episodes("evaluation", 0, count);
    return episodes.map((episode) => ({ ...episode, order: { ...episode.order, fresh: true } }));
  }

  private evaluatorOf(team: number): Evaluator<ExternalEpisode, ExternalSystem> {
    if (this.last?.system.team === team) return this.last;
    this.last?.releaseRecordings();
    const { plan, surveyed } = this;
    const system = new ExternalSystem(plan, surveyed.program, surveyed.survey, team);
    system.onPlay = (count) => (this.asked += count);
    const { monitorEpisodes, warnWithin, searchEpisodes = SEARCH_EPISODES } = plan;
    return (this.last = new Evaluator(system, { monitorEpisodes, warnWithin, searchEpisodes, Searcher }));
  }
}
