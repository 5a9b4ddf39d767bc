import type { Condition } from "../../channel/condition.ts";
import { range } from "../../stats/describe.ts";
import { conditionId } from "../conditions.ts";
import type { TeamValue } from "../rows.ts";
import type { RowKeys } from "../summary.ts";
import type { Entry } from "../task.ts";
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
import { blockCount, type PlannedTeam, plannedTeams, unitKey } from "./units.ts";

/** The teams of one training rule and setting, over which a row is taken. */
export interface Cohort {
  keys: RowKeys & { training: TrainingRule };
  teams: PlannedTeam[];
  monitors: string[];
}

interface Results {
  team: TeamResult;
  gate: GateResult;
  watch: WatchResult;
  fields: FieldsResult;
}

/** Undefined while a unit is unfinished; null after a team that met NaN, or a monitor with nothing to fit on. */
type Maybe<Result> = Result | null | undefined;

/** A run's finished units, looked up by team and condition. */
export class FinishedUnits {
  readonly plan: ClosedLoopPlan;
  readonly conditions: Condition[];
  readonly cohorts: Cohort[] = [];
  private readonly entries: ReadonlyMap<string, Entry>;
  private readonly indexes: Map<string, number>;

  constructor(plan: ClosedLoopPlan, entries: ReadonlyMap<string, Entry>) {
    this.plan = plan;
    this.entries = entries;
    this.conditions = sweptConditions(plan);
    this.indexes = new Map(this.conditions.map((condition, index) => [conditionId(condition), index]));
    const teams = plannedTeams(plan);
    for (let start = 0; start < teams.length; start += plan.seeds.length) {
      const { training, setting, monitors } = teams[start];
      const keys = { training, ...(setting && { setting }) };
      this.cohorts.push({ keys, monitors, teams: teams.slice(start, start + plan.seeds.length) });
    }
  }

  entry(kind: keyof Results, team: PlannedTeam): Entry | undefined {
    return this.entries.get(unitKey(kind, team));
  }

  result<Kind extends keyof Results>(kind: Kind, team: PlannedTeam): Maybe<Results[Kind]> {
    return this.entry(kind, team)?.result as Maybe<Results[Kind]>;
  }

  has(condition: Condition): boolean {
    return this.indexes.has(conditionId(condition));
  }

  /** A condition's blocks for each team, once all of that team's are finished. */
  blocksOf(condition: Condition): (team: PlannedTeam) => Maybe<PlayResult[]> {
    const index = this.indexes.get(conditionId(condition)) ?? -1;
    return (team) => {
      const blocks = range(blockCount(this.plan)).map(
        (block) => this.entries.get(unitKey("play", team, index, block))?.result as Maybe<PlayResult>,
      );
      if (blocks.includes(undefined)) return undefined;
      return blocks.includes(null) ? null : (blocks as PlayResult[]);
    };
  }

  /** Gate 1, in whole counts. Undefined until the team's gate set has been played. */
  passes(team: PlannedTeam): boolean | undefined {
    const gate = this.result("gate", team);
    if (!gate) return gate === null ? false : undefined;
    const beatsSilence = 5 * (gate.clean - gate.silence) >= GATE_EPISODES;
    return 5 * gate.clean >= 4 * GATE_EPISODES && (team.training !== "blackout" || beatsSilence);
  }

  /**
   * One number for each team of a cohort. A team counts as analysed until its gate says otherwise.
   * `pick` gives undefined where it meets a monitor that had nothing to fit on.
   */
  values<Result>(
    cohort: Cohort,
    find: (team: PlannedTeam) => Maybe<Result>,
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
