import { mean } from "../stats/describe.ts";
import { tInterval } from "../stats/interval.ts";
import { PENDING, type Row, type RowKeys } from "./summary.ts";
import { DESCRIPTIVE_LEVEL, type Estimate } from "./study/verdicts.ts";

/** One team's value: undefined while its work is unfinished, null if no such value exists. */
export interface TeamValue {
  team: number;
  value: number | null | undefined;
  analysed: boolean;
  /** Why it is null, where that is not the row's usual reason. */
  absent?: string;
}

export interface RowOptions {
  /** Why a team may have no value. */
  absent?: string;
  rule?: {
    level: number;
    decide(estimate: Estimate): string;
    /** Why no verdict may be given, such as a failed gate. */
    withheld: string | undefined;
  };
}

/** The team is the unit of inference: a mean and a t interval over the analysed teams. */
export function rowOverTeams(
  measure: string,
  keys: RowKeys,
  values: TeamValue[],
  { absent = "Nothing could be measured.", rule }: RowOptions = {},
): Row {
  const measured = values.filter(
    (entry): entry is TeamValue & { value: number } => typeof entry.value === "number",
  );
  const analysed = measured.filter((entry) => entry.analysed);
  const excluded = measured.filter((entry) => !entry.analysed).map(({ team, value }) => ({ team, value }));
  const perTeam = analysed.map(({ value }) => value);
  const level = rule?.level ?? DESCRIPTIVE_LEVEL;
  const interval = tInterval(perTeam, level);
  const estimate = interval && { mean: mean(perTeam), ...interval };

  const pending = perTeam.length === 0 && values.some(({ value }) => value === undefined);
  let reason = rule?.withheld;
  if (perTeam.length === 1) reason = "An interval needs at least two teams.";
  else if (perTeam.length === 0) {
    const passed = values.find((entry) => entry.analysed);
    reason = passed ? (passed.absent ?? absent) : "No team passed its gate.";
  }
  return {
    measure,
    ...keys,
    mean: perTeam.length > 0 ? mean(perTeam) : null,
    low: interval?.low ?? null,
    high: interval?.high ?? null,
    level,
    n: perTeam.length,
    perTeam,
    teams: analysed.map(({ team }) => team),
    ...(excluded.length > 0 && { excluded }),
    ...(rule && { verdict: estimate && !reason ? rule.decide(estimate) : null }),
    ...(reason && { reason }),
    ...(pending && PENDING),
  };
}

/** a − b, team by team. Both list the same teams in the same order. */
export function pairedDifferences(a: TeamValue[], b: TeamValue[]): TeamValue[] {
  return a.map(({ team, value, analysed, absent }, index) => {
    const other = b[index].value;
    const missing = value === undefined || other === undefined ? undefined : null;
    return {
      team,
      value: typeof value === "number" && typeof other === "number" ? value - other : missing,
      analysed: analysed && b[index].analysed,
      absent: absent ?? b[index].absent,
    };
  });
}
