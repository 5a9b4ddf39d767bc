import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { rowsOf } from "../../figures/rows.ts";
import { MOST_LANES, outcomeMeasure, successFigure } from "../../figures/success.ts";
import { trainingFigure } from "../../figures/training.ts";
import { backdropOf } from "../../tasks/backdrop.ts";
import { type Part, partsOf } from "../../tasks/parts.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary, TrainingCurve } from "../../tasks/summary.ts";
import { plannedTeams, unitKey } from "../../tasks/closed-loop/units.ts";
import type { UnitProgress } from "../../tasks/task.ts";
import { RunSettings } from "../bench/run-settings.tsx";
import { Select } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { useAsync } from "../controls/async.tsx";
import type { TrialSource } from "../inspector/href.ts";
import { linkerForPart } from "../inspector/linker.ts";
import { hasTeams, trainsTeams } from "../../tasks/teams.ts";
import { answerFigures } from "../../figures/accuracy.ts";
import { Answer } from "./answer.tsx";
import { useChoice } from "./choice.tsx";
import { Figure } from "./figure.tsx";
import type { SectionProps } from "./section.ts";
import { Standing } from "./standing.tsx";
import "./results.css";

type Growing = Pick<UnitProgress, "key" | "curve">;

export interface ResultsProps {
  summary: Summary<Plan>;
  /** The units under way, for training curves that grow. */
  live?: Growing[];
  /** Where the trials are. Without it, no mark is a link. */
  source?: TrialSource;
  /** Shipped results, drawn underneath if they are of the same world. */
  baseline?: Summary<Plan>;
  /** Stands next to the training curves, which then come first. */
  beside?: ComponentChildren;
}

/** Shows whatever a summary holds, finished or not. */
export function Results(props: ResultsProps): JSX.Element {
  const parts = useMemo(() => partsOf(props.summary), [props.summary]);
  const choice = useChoice(
    "plan",
    parts.map(({ name }) => ({ value: name, label: name })),
  );
  const part = parts.find(({ name }) => name === choice.value) ?? parts[0];
  return (
    <>
      {part.name && <Select label="Plan" {...choice} />}
      <PartResults {...props} part={part} />
    </>
  );
}

function PartResults({
  summary: run,
  part,
  live = [],
  source,
  baseline,
  beside,
}: ResultsProps & { part: Part }): JSX.Element {
  const { summary } = part;
  // Progress arrives many times a second, and must redraw only the training curves.
  const [headline, sections] = useMemo(() => {
    const props: SectionProps = {
      summary,
      backdrop: backdropOf(summary, baseline),
      link: source && linkerForPart(source, run, part),
    };
    const options = { ...props.backdrop, link: props.link, inContext: true };
    const conditions = rowsOf(summary.rows, outcomeMeasure(summary.rows)).length;
    return [
      <>
        {conditions > 0 && conditions <= MOST_LANES && <Figure {...successFigure(summary.rows, options)} />}
        {answerFigures(summary.rows, options).map((chart) => (
          <Figure key={chart.name} {...chart} />
        ))}
      </>,
      <Sections {...props} />,
    ];
  }, [summary, baseline, JSON.stringify(source)]);

  return (
    <div class="results">
      <Answer summary={summary} />
      <Standing summary={summary} source={source} />
      <RunSettings plan={summary.plan} />
      {beside && (
        <div class="in-training">
          <Training summary={summary} live={live} />
          <div>{beside}</div>
        </div>
      )}
      {headline}
      {!beside && <Training summary={summary} live={live} />}
      {sections}
    </div>
  );
}

function Sections(props: SectionProps): JSX.Element {
  const { value, error } = useAsync(() => import("./sections.tsx"), []);
  if (value) return <value.default {...props} />;
  return <Notice kind="error">{error && `Some results did not load. Reload the page. (${error})`}</Notice>;
}

function Training({ summary, live }: { summary: Summary<Plan>; live: Growing[] }): JSX.Element | null {
  const { plan, trainingCurves, digest } = summary;
  const teams = useMemo(
    () => new Map((trainsTeams(plan) ? plannedTeams(plan) : []).map((team) => [unitKey("team", team), team])),
    [plan],
  );
  const growing = live.flatMap(({ key, curve }): TrainingCurve[] => {
    const team = teams.get(key);
    return curve && team
      ? [{ training: team.training, setting: team.setting, team: team.seed, points: curve }]
      : [];
  });
  const chart = useMemo(
    () => hasTeams(plan) && trainingFigure([...trainingCurves, ...growing], plan),
    [trainingCurves, growing.map(({ points }) => points.length).join()],
  );
  const expected = trainsTeams(plan) && digest === null;
  return chart && (expected || trainingCurves.length > 0) ? <Figure {...chart} /> : null;
}
