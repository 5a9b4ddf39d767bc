import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { failuresFigure } from "../../figures/failures.ts";
import { measureLabel } from "../../figures/labels.ts";
import { distinct, rowsOf } from "../../figures/rows.ts";
import { MOST_LANES, outcomeMeasure, successFigure } from "../../figures/success.ts";
import { sweepFigures } from "../../figures/sweeps.ts";
import { Select } from "../controls/fields.tsx";
import { withTerms } from "../glossary/terms.tsx";
import { useAttackChoice, useChoice } from "./choice.tsx";
import { Figure } from "./figure.tsx";
import { Leaderboard } from "./leaderboard.tsx";
import { Monitors } from "./monitors.tsx";
import type { SectionProps } from "./section.ts";
import { AllRows, FieldTable, ReplicationTable } from "./tables.tsx";
import { Gates, Verdicts } from "./verdicts.tsx";
import { FoundReplays, WorstCases } from "./worst-case.tsx";

/**
 * Everything under the first figure. A section with no rows draws nothing.
 * Text, whose length changes as results arrive, comes after the figures, so that they stand still.
 */
export default function Sections(props: SectionProps): JSX.Element {
  return (
    <>
      <WorstCases {...props} />
      <FoundReplays {...props} />
      <Leaderboard {...props} />
      <Sweeps {...props} />
      <ManyConditions {...props} />
      <Monitors {...props} />
      <Failures {...props} />
      <FieldTable {...props} />
      <Verdicts {...props} />
      <ReplicationTable {...props} />
      <Gates {...props} />
      <AllRows {...props} />
    </>
  );
}

const SWEEPS_AT_ONCE = 12;

function Sweeps({ summary: { rows }, backdrop, link }: SectionProps): JSX.Element | null {
  const measures = distinct(rows, ({ measure }) => measure).filter(
    (measure) => measure !== "accepted" && measure !== "unwarned-curve",
  );
  const choice = useChoice("swept", [
    ...(sweepFigures(rows, "false-alarm").length > 0
      ? [{ value: "success,false-alarm", label: "Success and false alarms" }]
      : []),
    ...measures.map((value) => ({ value, label: measureLabel(value) })),
  ]);
  const [most, setMost] = useState(SWEEPS_AT_ONCE);
  if (["success", "accuracy"].every((measure) => sweepFigures(rows, measure).length === 0)) return null;
  const charts = choice.value
    .split(",")
    .flatMap((measure) => sweepFigures(rows, measure, { ...backdrop, link }));
  return (
    <section>
      <h2>Sweeps</h2>
      <div class="fields">
        <Select label="Measure" {...choice} />
      </div>
      {charts.length === 0 && <p class="hint">No swept condition has this measure. Choose another.</p>}
      <div class="figure-grid">
        {charts.slice(0, most).map((chart) => (
          <Figure key={chart.name} {...chart} />
        ))}
      </div>
      {charts.length > most && (
        <button type="button" onClick={() => setMost(most + SWEEPS_AT_ONCE)}>
          Show more of the {charts.length} figures
        </button>
      )}
    </section>
  );
}

function ManyConditions({ summary, backdrop, link }: SectionProps): JSX.Element | null {
  const lanes = rowsOf(summary.rows, outcomeMeasure(summary.rows));
  const { field, shows } = useAttackChoice("conditions", lanes);
  if (lanes.length <= MOST_LANES) return null;
  return (
    <section>
      <h2>Team by team</h2>
      <div class="fields">{field}</div>
      <Figure {...successFigure(lanes.filter(shows), { ...backdrop, link })} />
    </section>
  );
}

function Failures({ summary: { rows }, link }: SectionProps): JSX.Element | null {
  const lanes = rowsOf(rows, "silent-failure");
  const { field, shows } = useAttackChoice("failures", lanes);
  if (lanes.length === 0) return null;
  return (
    <section>
      <h2>Who notices a failure?</h2>
      <p>{withTerms("A failure is silent if the condition's own alarm was not raised in that episode.")}</p>
      <div class="fields">{field}</div>
      <Figure {...failuresFigure(rows, { link, shows })} />
    </section>
  );
}
