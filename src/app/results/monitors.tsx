import type { JSX } from "preact";
import { POOLINGS, type Pooling } from "../../detection/pooling.ts";
import { aurocFigure, withPooling } from "../../figures/auroc.ts";
import { capitalised, join, monitorLabel, monitorSummary, teamsLabel } from "../../figures/labels.ts";
import { groupBy, idOf, rowsOf } from "../../figures/rows.ts";
import { rocFigure, scoreFigure } from "../../figures/scores.ts";
import type { RowKeys } from "../../tasks/summary.ts";
import { Segmented, Select } from "../controls/fields.tsx";
import { withTerms } from "../glossary/terms.tsx";
import { useAttackChoice, useChoice } from "./choice.tsx";
import { Figure } from "./figure.tsx";
import type { SectionProps } from "./section.ts";

const POOLING_HINTS = new Map<string, string>(
  Object.entries({
    "": "Each monitor turns its step scores into an episode's score in its own way, mostly by the maximum.",
    max: "The highest step. A stale episode has one message to be unusual with; a clean one has many.",
    mean: "The average step, which does not favour an episode with few distinct messages.",
    min: "The lowest step. Now the episode with few distinct messages is the one that looks suspect.",
    cusum: "The peak of a running sum of each step's excess over benign scores, which rewards persistence.",
  } satisfies Record<Pooling | "", string>),
);

export function Monitors({ summary, backdrop, link }: SectionProps): JSX.Element | null {
  const aurocs = rowsOf(summary.rows, "auroc");
  const { field, shows } = useAttackChoice("detected", withPooling(aurocs));
  const poolingChoice = useChoice("pooling", [
    { value: "", label: "Default" },
    ...POOLINGS.map((value) => ({ value, label: value === "cusum" ? "CUSUM" : capitalised(value) })),
  ]);
  const pooled = aurocs.some((row) => row.pooling);
  const pooling = (pooled && poolingChoice.value) || undefined;

  const watcherOf = (row: RowKeys): string =>
    idOf({
      ...row,
      attack: undefined,
      links: undefined,
      defense: undefined,
      fallback: undefined,
      pooling: undefined,
    });
  const watchers = [...groupBy(aurocs, watcherOf)];
  const mixed = new Set(aurocs.map(teamsLabel)).size > 1;
  const watcher = useChoice(
    "scores",
    watchers.map(([, [row]], place) => ({
      value: String(place),
      label: join([monitorLabel(row), mixed && teamsLabel(row)]),
    })),
  );
  if (aurocs.length === 0) return null;

  const [id, tests] = watchers[Number(watcher.value)];
  let curves = withPooling(summary.scoreCurves, pooling).filter((curve) => watcherOf(curve) === id);
  if (curves.length === 0 && summary.digest === null && pooled) {
    // Empty figures hold the place of those to come.
    const awaited = [{ ...tests[0], attack: "clean", links: undefined }, ...withPooling(tests)];
    curves = awaited.map((keys) => ({ ...keys, roc: [], quantiles: [] }));
  }
  const options = { ...backdrop, link, pooling };
  return (
    <section>
      <h2>{withTerms("Can a monitor tell?")}</h2>
      {summary.rows.some(({ defense = "none" }) => defense !== "none") && (
        <p>
          The monitors did not watch this run's defended episodes. These figures are of the same attacks with
          no defense.
        </p>
      )}
      <div class="fields wide">
        {pooled && (
          <Segmented label="Pooling" hint={POOLING_HINTS.get(poolingChoice.value)} {...poolingChoice} />
        )}
        {field}
      </div>
      <Figure {...aurocFigure(aurocs.filter(shows), options)} />
      {curves.length > 0 && (
        <>
          <div class="fields wide">
            <Select label="Monitor" hint={monitorSummary(tests[0])} {...watcher} />
          </div>
          <div class="figure-grid">
            <Figure {...rocFigure(curves)} />
            <Figure {...scoreFigure(curves, link)} />
          </div>
        </>
      )}
    </section>
  );
}
