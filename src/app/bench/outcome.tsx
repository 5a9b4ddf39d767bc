import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { successFigure } from "../../figures/success.ts";
import { backdropOf } from "../../tasks/backdrop.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";
import { Loaded, useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { linkerFor } from "../inspector/linker.ts";
import { Figure } from "../results/figure.tsx";
import { loadShipped, shippedHref, shippedNames } from "../results/shipped.ts";
import { form, world } from "./state.ts";

/** The reader's run over the shipped results, or those alone. */
export function Outcome({ id }: { id?: string }): JSX.Element {
  const { name, label } = world.value;
  // A world's results are in the folder of its name, unless they are the study.
  const folder = shippedNames.includes(name) ? name : "study";
  const shipped = useAsync(() => loadShipped(folder), [folder]);
  // The first screen has no run, and so does without all that shows one.
  const view = useAsync(async () => (id ? import("./your-run.tsx") : undefined), [Boolean(id)]);
  const alone = (
    <Loaded state={shipped}>
      {(summary) =>
        summary.plan.task === name ? (
          <Shipped folder={folder} summary={summary} />
        ) : (
          !shipped.loading && (
            <p class="hint">{label} has no shipped results. Run a condition, and yours will be drawn here.</p>
          )
        )
      }
    </Loaded>
  );
  return (
    <>
      <Notice kind="error">
        {view.error && "Your run is kept, but could not be shown. Check your connection and reload the page."}
      </Notice>
      {view.value ? <view.value.YourRun id={id} baseline={shipped.value} otherwise={alone} /> : alone}
    </>
  );
}

function Shipped({ folder, summary }: { folder: string; summary: Summary<Plan> }): JSX.Element {
  const { training } = form.value;
  const chart = useMemo(() => {
    const rows = summary.rows.filter((row) => row.training === training);
    return successFigure(rows, { ...backdropOf(summary), link: linkerFor({ shipped: folder }, summary) });
  }, [summary, training]);
  return (
    <>
      <p class="run-status row">
        <span class="badge">Shipped results</span>
        <span class="hint">
          From <a href={shippedHref(folder)}>a larger run of ours</a>. Yours will be drawn over them.
        </span>
      </p>
      <Figure {...chart} />
    </>
  );
}
