import type { Findings, Row } from "../study/summary.ts";
import type { Entry, Task } from "../study/task.ts";
import { departuresOf } from "./departures.ts";
import { gatesOf } from "./gates.ts";
import { type Cohort, Ledger } from "./ledger.ts";
import { monitorRows, scoreCurves } from "./monitor-rows.ts";
import { fieldTableRows, outcomeRows, trainingGainRows } from "./outcome-rows.ts";
import { type BeaconPlan, completePlan } from "./plan.ts";
import { decodeOutcomes, trialOf } from "./trials.ts";
import { type BeaconUnit, beaconUnits, checkSize, onlookers } from "./units.ts";

export const beaconTask: Task<BeaconPlan> = {
  parse(input) {
    const plan = completePlan(input);
    checkSize(plan);
    return plan;
  },

  units: beaconUnits,

  trials(_, anyUnit, data) {
    const unit = anyUnit as BeaconUnit;
    if (unit.kind !== "play" || data.length === 0) return [];
    const monitors = onlookers(unit.team, unit.condition);
    return decodeOutcomes(data).map((outcome, index) =>
      trialOf(unit.trials.labels, unit.first + index, outcome, monitors),
    );
  },

  summarize,
};

function summarize(plan: BeaconPlan, entries: ReadonlyMap<string, Entry>): Findings {
  const ledger = new Ledger(plan, entries);
  const { cohorts } = ledger;
  return {
    departures: departuresOf(plan),
    gates: gatesOf(ledger, cohorts),
    rows: cohorts.flatMap((cohort) => rowsOf(ledger, cohort)),
    scoreCurves: cohorts.flatMap((cohort) => scoreCurves(ledger, cohort)),
    trainingCurves: cohorts.flatMap(({ keys, teams }) =>
      teams.flatMap((team) => {
        const points = ledger.entry("team", team)?.notes?.curve;
        return points ? { ...keys, team: team.seed, points } : [];
      }),
    ),
  };
}

function rowsOf(ledger: Ledger, cohort: Cohort): Row[] {
  // A verdict rests on the gates of its own teams only.
  const gates = gatesOf(ledger, [cohort]);
  const plain = ledger.cohorts.find(
    ({ keys }) => keys.training === "plain" && keys.setting === cohort.keys.setting,
  );
  return [
    ...outcomeRows(ledger, cohort, gates),
    ...monitorRows(ledger, cohort, gates),
    ...(ledger.plan.fieldTable ? fieldTableRows(ledger, cohort) : []),
    ...(plain && plain !== cohort ? trainingGainRows(ledger, cohort, plain) : []),
  ];
}
