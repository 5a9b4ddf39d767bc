import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { successFigure } from "../../figures/success.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";
import { Loaded, useAction, useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { href } from "../frame/router.ts";
import { trialsHref } from "../inspector/href.ts";
import { Figure } from "../results/figure.tsx";
import { loadShipped } from "../results/shipped.ts";
import { library } from "../runs/library.ts";
import { RunResults } from "../runs/run-results.tsx";
import { storedTeams } from "../runs/stored-teams.ts";
import { useRun } from "../runs/watch.ts";
import { seeded } from "./own-teams.ts";
import { change, form, ownTeams } from "./state.ts";

/** The reader's run over the shipped results, or those alone. */
export function Outcome({ id }: { id?: string }): JSX.Element {
  const shipped = useAsync(() => loadShipped("study"), []);
  const run = useRun(id);
  const reuse = useAction(async (from: string) => {
    ownTeams.value = seeded(await storedTeams((await library()).store(from)));
    change({ teams: "own" });
  });
  if (!run) return <Loaded state={shipped}>{(summary) => <Shipped summary={summary} />}</Loaded>;

  const { plan, status } = run.record;
  const trained = plan.task === "beacon" && plan.teams === "train" && status === "done";
  return (
    <>
      {trained && form.value.teams === "train" && (
        <Notice>
          Other conditions need not train these teams again.{" "}
          <button type="button" onClick={() => reuse.run(run.record.id)}>
            Keep these teams on the bench
          </button>
        </Notice>
      )}
      <Notice kind="error">{reuse.error}</Notice>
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
