import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { successFigure } from "../../figures/success.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";
import { Loaded, useAsync } from "../controls/async.tsx";
import { href } from "../frame/router.ts";
import { trialsHref } from "../inspector/href.ts";
import { Figure } from "../results/figure.tsx";
import { loadShipped } from "../results/shipped.ts";
import { RunHeading } from "../runs/run-heading.tsx";
import { RunResults } from "../runs/run-results.tsx";
import { hasTeams } from "../runs/stored-teams.ts";
import { useRun } from "../runs/watch.ts";
import { form } from "./state.ts";
import { UseTeams } from "./use-teams.tsx";

/** The reader's run over the shipped results, or those alone. */
export function Outcome({ id }: { id?: string }): JSX.Element {
  const shipped = useAsync(() => loadShipped("study"), []);
  const run = useRun(id);
  if (!run) return <Loaded state={shipped}>{(summary) => <Shipped summary={summary} />}</Loaded>;

  const { plan, name } = run.record;
  const isInUse = form.value.teams === "own" && form.value.from === id;
  return (
    <>
      <RunHeading name={name}>
        {hasTeams(plan) && plan.teams === "train" && !isInUse && <UseTeams run={run} />}
      </RunHeading>
      <RunResults run={run} baseline={shipped.value} />
    </>
  );
}

function Shipped({ summary }: { summary: Summary<Plan> }): JSX.Element {
  const { training } = form.value;
  const chart = useMemo(() => {
    const rows = summary.rows.filter((row) => row.training === training);
    return successFigure(rows, { link: (keys) => trialsHref({ shipped: "study" }, keys) });
  }, [summary, training]);
  return (
    <>
      <p class="run-status row">
        <span class="badge">Shipped results</span>
        <span class="hint">
          From <a href={href("study")}>our run of the whole study</a>. Yours will be drawn over them.
        </span>
      </p>
      <Figure {...chart} />
    </>
  );
}
