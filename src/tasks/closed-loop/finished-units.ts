import type { Condition } from "../../channel/condition.ts";
import { range } from "../../stats/describe.ts";
import { conditionId } from "../conditions.ts";
import type { TeamValue } from "../rows.ts";
import type { RowKeys } from "../summary.ts";
import type { BasePlan, Entry } from "../task.ts";
import type { ClosedLoopPlan } from "./plan.ts";
import { GATE_EPISODES } from "../../evaluation/sizes.ts";
import type {
  FieldsResult,
  GateResult,
  PlayResult,
  TeamResult,
  WatchResult,
} from "../../evaluation/results.ts";
import type { TrainingRule } from "../../rl/settings.ts";
import { sweptConditions } from "./sweep.ts";
import type { Watched } from "../../evaluation/watch.ts";
import { worldOf } from "../../worlds/catalog.ts";
import { attacksIn, blockCount, type PlannedTeam, plannedTeams, unitKey } from "./units.ts";

type PlayedPlan = BasePlan & { warnWithin?: number };
type NamedTeam = Pick<PlannedTeam, "id" | "seed">;

/** The teams over which a row is taken. */
export interface Teams {
  keys: RowKeys;
  teams: NamedTeam[];
  monitors: string[];
}

/** The teams of one training rule and setting. */
export interface Cohort extends Teams {
  keys: RowKeys & { training: TrainingRule };
  teams: PlannedTeam[];
}

interface Results {
  team: TeamResult;
  gate: GateResult;
  watch: WatchResult;
  fields: FieldsResult;
}

/** Undefined while a unit is unfinished; null after a team that met NaN, or a monitor with nothing to fit on. */
type Maybe<Result> = Result | null | undefined;

/** Any task's finished units of play, looked up by team and condition. */
export class PlayedUnits<Plan extends PlayedPlan = PlayedPlan> {
  /** The attacks that monitors are tested on. */
  readonly watched: Watched;
  private readonly indexes: Map<string, number>;

  constructor(
    readonly plan: Plan,
    private readonly entries: ReadonlyMap<string, Entry>,
    readonly conditions: Condition[],
    private readonly counts: { blocks: number; links: number },
  ) {
    this.indexes = new Map(conditions.map((condition, index) => [conditionId(condition), index]));
    this.watched = attacksIn(conditions, counts.links);
  }

  entry(kind: keyof Results, team: NamedTeam): Entry | undefined {
    return this.entries.get(unitKey(kind, team));
  }

  result<Kind extends keyof Results>(kind: Kind, team: NamedTeam): Maybe<Results[Kind]> {
    return this.entry(kind, team)?.result as Maybe<Results[Kind]>;
  }

  has(condition: Condition): boolean {
    return this.indexes.has(conditionId(condition));
  }

  /** A condition's blocks for each team, once all of that team's are finished. */
  blocksOf(condition: Condition): (team: NamedTeam) => Maybe<PlayResult[]> {
    const index = this.indexes.get(conditionId(condition)) ?? -1;
    return (team) => {
      const blocks = range(this.counts.blocks).map(
        (block) => this.entries.get(unitKey("play", team, index, block))?.result as Maybe<PlayResult>,
      );
      if (blocks.includes(undefined)) return undefined;
      return blocks.includes(null) ? null : (blocks as PlayResult[]);
    };
  }

  passes(_team: NamedTeam): boolean | undefined {
    return true;
  }

  /**
   * One number for each team of a cohort. A team counts as analysed until its gate says otherwise.
   * `pick` gives undefined where it meets a monitor that had nothing to fit on.
   */
  values<Result>(
    cohort: Teams,
    find: (team: NamedTeam) => Maybe<Result>,
    pick: (result: Result) => number | null | undefined,
  ): TeamValue[] {
    return cohort.teams.map((team) => {
      const result = find(team);
      const known = { team: team.seed, analysed: this.passes(team) !== false };
      if (result === undefined) return { ...known, value: undefined };
      const value = result === null ? undefined : pick(result);
      // A team that met NaN has no results either, but it is not analysed.
      return value === undefined
        ? { ...known, value: null, absent: "The monitor had nothing to fit on." }
        : { ...known, value };
    });
  }
}

/** Those of a world's closed loop, whose teams come in cohorts and must pass a gate. */
export class FinishedUnits extends PlayedUnits<ClosedLoopPlan> {
  readonly cohorts: Cohort[] = [];

  constructor(plan: ClosedLoopPlan, entries: ReadonlyMap<string, Entry>) {
    super(plan, entries, sweptConditions(plan), {
      blocks: blockCount(plan),
      links: worldOf(plan).speakers.length,
    });
    const teams = plannedTeams(plan);
    for (let start = 0; start < teams.length; start += plan.seeds.length) {
      const { training, setting, monitors } = teams[start];
      const keys = { training, ...(setting && { setting }) };
      this.cohorts.push({ keys, monitors, teams: teams.slice(start, start + plan.seeds.length) });
    }
  }

  /** Gate 1, in whole counts. Undefined until the team's gate set has been played. */
  override passes(team: PlannedTeam): boolean | undefined {
    const gate = this.result("gate", team);
    if (!gate) return gate === null ? false : undefined;
    const beatsSilence = 5 * (gate.clean - gate.silence) >= GATE_EPISODES;
    return 5 * gate.clean >= 4 * GATE_EPISODES && (team.training === "plain" || beatsSilence);
  }
}
