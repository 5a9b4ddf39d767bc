import type { JSX } from "preact";
import {
  type ComparedRun,
  comparisonFigure,
  differenceFigure,
  pairedDifferences,
} from "../../figures/compare.ts";
import { measureLabel } from "../../figures/labels.ts";
import { distinct, rowsOf } from "../../figures/rows.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";
import { Loaded, useAsync } from "../controls/async.tsx";
import { Checkbox, Select } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { type Route, setParams } from "../frame/router.ts";
import { type TrialSource, trialsHref } from "../inspector/href.ts";
import { library, records } from "../runs/library.ts";
import { loadSummary } from "../runs/watch.ts";
import { useAttackChoice, useChoice } from "./choice.tsx";
import { Figure } from "./figure.tsx";
import { loadShipped, shippedNames } from "./shipped.ts";
import "./results.css";

interface Candidate {
  /** As it stands in the URL: "run:ID" or "shipped:NAME". */
  id: string;
  name: string;
  hint?: string;
  source: TrialSource;
  load(): Promise<Summary<Plan>>;
}

type Chosen = Candidate & { summary: Summary<Plan> };

function candidates(): Candidate[] {
  const stored = (records.value ?? []).map(({ id, name, created, status }) => ({
    id: `run:${id}`,
    name,
    hint: `${new Date(created).toLocaleString()}${status === "done" ? "" : ", unfinished"}`,
    source: { run: id },
    load: () => loadSummary(id),
  }));
  const shipped = shippedNames.map((name) => ({
    id: `shipped:${name}`,
    name: `Shipped ${name}`,
    source: { shipped: name },
    load: () => loadShipped(name),
  }));
  return [...stored, ...shipped];
}

export default function CompareView({ params }: Route): JSX.Element {
  const opened = useAsync(library, []);
  const all = candidates();
  const asked = params.get("runs")?.split(",") ?? [];
  const picked = asked.flatMap((id) => all.find((candidate) => candidate.id === id) ?? []);
  const ids = picked.map(({ id }) => id);
  const chosen = useAsync(
    () => Promise.all(picked.map(async (candidate) => ({ ...candidate, summary: await candidate.load() }))),
    [picked.map(({ id, hint }) => id + hint).join()],
  );
  const toggle = (id: string, on: boolean): void =>
    setParams({ runs: (on ? [...ids, id] : ids.filter((other) => other !== id)).join() || undefined });

  return (
    <div class="results">
      <h1>Compare runs</h1>
      <p class="lede">
        Choose two runs or more. The first that you choose is the reference for paired differences.
      </p>
      <Notice kind="warning">
        {!opened.loading &&
          picked.length < asked.length &&
          "A run in this address is not stored in this browser."}
      </Notice>
      <div class="fields" role="group" aria-label="Runs">
        {all.map(({ id, name, hint }) => (
          <Checkbox
            key={id}
            label={name}
            hint={hint}
            value={ids.includes(id)}
            onChange={(on) => toggle(id, on)}
          />
        ))}
      </div>
      <Loaded state={chosen}>{(runs) => runs.length > 0 && <Comparison chosen={runs} />}</Loaded>
    </div>
  );
}

const MOST_LANES = 24;

function Comparison({ chosen }: { chosen: Chosen[] }): JSX.Element {
  const measures = distinct(
    chosen.flatMap(({ summary }) => summary.rows),
    (row) => row.measure,
  );
  const measure = useChoice(
    "measure",
    measures.map((value) => ({ value, label: measureLabel(value) })),
  );
  const rowsIn = ({ summary }: Chosen) =>
    rowsOf(summary.rows, measure.value).filter(({ pooling }) => !pooling);
  const { field, shows } = useAttackChoice("attacks", chosen.flatMap(rowsIn), MOST_LANES);
  const runs = chosen.map((run, place): ComparedRun => {
    const repeated = chosen.some((other) => other !== run && other.name === run.name);
    return {
      name: repeated ? `${run.name} (${place + 1})` : run.name,
      task: run.summary.plan.task,
      rows: rowsIn(run),
      link: (keys) => trialsHref(run.source, keys),
    };
  });
  const paired = pairedDifferences(runs);
  const differences = paired.length > MOST_LANES ? paired.filter(({ row }) => shows(row)) : paired;
  return (
    <section>
      <h2>Side by side</h2>
      <div class="fields">
        <Select label="Measure" {...measure} />
        {field}
      </div>
      <Figure
        {...comparisonFigure(
          runs.map((run) => ({ ...run, rows: run.rows.filter(shows) })),
          measure.value,
        )}
      />
      {differences.length > 0 ? (
        <Figure {...differenceFigure(differences, measure.value, runs[0].name)} />
      ) : (
        <p>
          {runs.length > 1
            ? `Nothing can be paired: no other run shares a seed and a matching condition with “${runs[0].name}”.`
            : "Choose another run to see paired differences."}
        </p>
      )}
    </section>
  );
}
