import type { JSX } from "preact";
import { DASH } from "../../figures/format.ts";
import { capitalised, join, teamsLabel } from "../../figures/labels.ts";
import { groupBy, idOf } from "../../figures/rows.ts";
import { findingOf } from "../../figures/verdicts.ts";
import { withTerms } from "../glossary/terms.tsx";
import type { SectionProps } from "./section.ts";

export function Verdicts({ summary: { rows, departures } }: SectionProps): JSX.Element | null {
  const judged = rows.filter(({ verdict }) => verdict !== undefined);
  if (judged.length === 0) return null;
  const mixed = new Set(judged.map(teamsLabel).filter(Boolean)).size > 1;
  return (
    <section>
      <h2>{withTerms("Verdicts")}</h2>
      {departures.length > 0 && <p>The study's rules, applied to an exploratory run.</p>}
      <dl class="findings">
        {[...groupBy(judged, ({ measure }) => measure).values()].flat().map((row) => {
          const { claim, evidence } = findingOf(row, rows);
          return (
            <div key={row.measure + idOf(row)}>
              <dt>
                <span class={row.verdict ? "badge info" : "badge"}>{row.verdict ?? DASH}</span>
              </dt>
              <dd>
                {claim} <span class="hint">{join([mixed && capitalised(teamsLabel(row)), evidence])}</span>
              </dd>
            </div>
          );
        })}
      </dl>
    </section>
  );
}

export function Gates({ summary: { gates } }: SectionProps): JSX.Element | null {
  if (gates.length === 0) return null;
  const count = (passed: boolean | null): number => gates.filter((gate) => gate.passed === passed).length;
  const states = new Map([
    [true, { word: "passed", tone: "good" }],
    [false, { word: "failed", tone: "error" }],
    [null, { word: "not tested", tone: "" }],
  ]);
  const tally = [...states].filter(([passed]) => count(passed) > 0);
  return (
    <details class="gates" open={count(false) > 0}>
      <summary>Gates: {tally.map(([passed, { word }]) => `${count(passed)} ${word}`).join(", ")}</summary>
      <p>
        {withTerms("A gate checks the experiment itself. One that fails voids the verdicts that rest on it.")}
      </p>
      <dl class="findings">
        {gates.map(({ name, rule, passed, detail }) => (
          <div key={name}>
            <dt>
              <span class={`badge ${states.get(passed)?.tone}`}>{states.get(passed)?.word}</span>
            </dt>
            <dd>
              {rule} <span class="hint">{detail}</span>
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
