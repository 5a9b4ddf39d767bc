import { type Condition, REPLAYS, UNDEFENDED } from "../../channel/condition.ts";
import { sum } from "../../stats/describe.ts";
import { conditionId, conditionKeys } from "../conditions.ts";
import { pairedDifferences, type RowOptions, rowOverTeams, type TeamValue } from "../rows.ts";
import type { Row, RowKeys } from "../summary.ts";
import {
  DESCRIPTIVE_LEVEL,
  defenseVerdict,
  FAMILY_LEVEL,
  harmVerdict,
  trainingVerdict,
} from "../study/verdicts.ts";
import { checksOf, withholding } from "../study/checks.ts";
import type { Cohort, FinishedUnits, PlayedUnits, Teams } from "./finished-units.ts";
import { FIELD_TABLE } from "../../evaluation/sizes.ts";
import type { AlarmTally, PlayResult } from "../../evaluation/results.ts";
import { warningWindows } from "../../channel/warning.ts";
import { onlookers } from "./units.ts";

/** Undefined for a monitor that had nothing to fit on. */
type Count = (block: PlayResult) => number | undefined;

/** Each team's `count` divided by `outOf`, both summed over its blocks. */
export function ratios(
  finished: PlayedUnits,
  cohort: Teams,
  condition: Condition,
  count: Count,
  outOf: Count = (block) => block.episodes,
): TeamValue[] {
  return finished.values(cohort, finished.blocksOf(condition), (blocks) => {
    const [counted, total] = [count, outOf].map((of) => sum(blocks.map((block) => of(block) ?? Number.NaN)));
    if (Number.isNaN(counted)) return undefined;
    return total > 0 ? counted / total : null;
  });
}

function successes(finished: PlayedUnits, cohort: Teams, condition: Condition): TeamValue[] {
  return ratios(finished, cohort, condition, (block) => block.successes);
}

/** Whether the study's rule judges this condition: a replay on any links, with the named defense and nothing else changed. */
function isStudied(condition: Condition, defense: string, attacks = REPLAYS): boolean {
  const { links } = condition;
  return attacks.some(
    (attack) => conditionId(condition) === conditionId({ ...UNDEFENDED, attack, defense, links }),
  );
}

/** What a condition is set against: an undefended attack's harm against `clean`, and a defense's gain against `undefended`. */
export function twinsOf(condition: Condition): { clean?: Condition; undefended?: Condition } {
  const { attack, defense, links, loss, jitter } = condition;
  if (defense !== "none") return { undefended: { ...UNDEFENDED, attack, links, loss, jitter } };
  return attack === "clean" ? {} : { clean: { ...condition, attack: "clean" } };
}

/** What happened in each condition, and how conditions differ on the same episodes. */
export function outcomeRows(
  finished: PlayedUnits,
  cohort: Teams,
  withheld?: (gate?: "mac") => string | undefined,
): Row[] {
  return finished.conditions.flatMap((condition) => {
    const keys = { ...cohort.keys, ...conditionKeys(condition) };
    const success = successes(finished, cohort, condition);
    const catchSteps = ratios(
      finished,
      cohort,
      condition,
      (block) => block.catchSteps,
      (block) => block.successes,
    );
    const rows = [
      rowOverTeams("success", keys, success),
      rowOverTeams(
        "return",
        keys,
        ratios(finished, cohort, condition, (block) => block.return),
      ),
      rowOverTeams("steps-to-catch", keys, catchSteps, { absent: "No episode ended in a catch." }),
    ];
    const ruleFor = (defense: string, decide: typeof harmVerdict, gate?: "mac"): RowOptions =>
      cohort.keys.training === "blackout" && isStudied(condition, defense)
        ? { rule: { level: FAMILY_LEVEL, decide, withheld: withheld?.(gate) } }
        : {};

    const { clean, undefended } = twinsOf(condition);
    if (clean && finished.has(clean)) {
      const harm = pairedDifferences(successes(finished, cohort, clean), success);
      rows.push(rowOverTeams("harm", keys, harm, ruleFor("none", harmVerdict)));
    }
    if (undefended && finished.has(undefended)) {
      const gain = pairedDifferences(success, successes(finished, cohort, undefended));
      rows.push(rowOverTeams("defense-gain", keys, gain, ruleFor("mac", defenseVerdict, "mac")));
    }
    return [...rows, ...alarmRows(finished, cohort, condition)];
  });
}

/** How often failures go unnoticed: under the condition's own alarm, then under each onlooking monitor. */
function alarmRows(finished: PlayedUnits, cohort: Teams, condition: Condition): Row[] {
  const rowsFor = (
    tallyOf: (block: PlayResult) => AlarmTally | null,
    canFlag: boolean,
    monitor?: string,
  ): Row[] => {
    const keys = { ...cohort.keys, ...conditionKeys(condition), ...(monitor && { monitor }) };
    const share = (count: Exclude<keyof AlarmTally, "unwarned">, outOf?: Count): TeamValue[] =>
      ratios(finished, cohort, condition, (block) => tallyOf(block)?.[count], outOf);
    const failures = [
      rowOverTeams("silent-failure", keys, share("silent")),
      ...unwarnedRows(keys, finished.plan.warnWithin, (place) =>
        ratios(finished, cohort, condition, (block) => tallyOf(block)?.unwarned?.[place]),
      ),
    ];
    if (!canFlag) return failures;
    if (condition.attack === "clean")
      return [...failures, rowOverTeams("false-alarm", keys, share("flagged"))];
    const delays = share("delay", (block) => tallyOf(block)?.detected);
    return [
      ...failures,
      rowOverTeams("flagged", keys, share("flagged")),
      rowOverTeams("detection-delay", keys, delays, { absent: "No attack was flagged." }),
    ];
  };
  const hasAlarm = condition.defense !== "none" || condition.alarm !== UNDEFENDED.alarm;
  return [
    ...rowsFor((block) => block.alarm, hasAlarm),
    ...onlookers(cohort, condition).flatMap((monitor, index) =>
      rowsFor((block) => block.monitors[index], true, monitor),
    ),
  ];
}

/** `sharesAt` takes a place in `warningWindows`. With no attack the window makes no difference, so there is no curve. */
function unwarnedRows(
  keys: RowKeys,
  warnWithin: number | undefined,
  sharesAt: (place: number) => TeamValue[],
): Row[] {
  if (warnWithin === undefined) return [];
  const windows = warningWindows(warnWithin);
  return [
    rowOverTeams("unwarned-failure", keys, sharesAt(windows.indexOf(warnWithin))),
    ...(keys.attack === "clean" ? [] : windows).map((window, place) =>
      rowOverTeams("unwarned-curve", { ...keys, warnWithin: window }, sharesAt(place)),
    ),
  ];
}

/** What blackout training adds, paired by seed. */
export function trainingGainRows(finished: FinishedUnits, blackout: Cohort, plain: Cohort): Row[] {
  const { training: _, ...shared } = blackout.keys;
  const withheld = withholding(finished, checksOf(finished, [blackout, plain]), "mac");
  return finished.conditions.map((condition) =>
    rowOverTeams(
      "training-gain",
      { ...shared, ...conditionKeys(condition) },
      pairedDifferences(successes(finished, blackout, condition), successes(finished, plain, condition)),
      isStudied(condition, "mac", ["foreign"])
        ? { rule: { level: DESCRIPTIVE_LEVEL, decide: trainingVerdict, withheld } }
        : {},
    ),
  );
}

export function fieldTableRows(finished: FinishedUnits, cohort: Cohort): Row[] {
  return FIELD_TABLE.defenses.flatMap((defense, row) =>
    FIELD_TABLE.attacks.map((attack, column) => {
      const shares = finished.values(
        cohort,
        (team) => finished.result("fields", team),
        (table) => table[row][column],
      );
      return rowOverTeams("accepted", { ...cohort.keys, attack, defense }, shares);
    }),
  );
}
