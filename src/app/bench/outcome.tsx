import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { MOST_LANES, successFigure } from "../../figures/success.ts";
import { rowsOf } from "../../figures/rows.ts";
import { backdropOf } from "../../tasks/backdrop.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Row, Summary } from "../../tasks/summary.ts";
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

/** The rows of the chosen rule, and of the chosen attack if there are too many. What was not shipped gives way to the first that was. */
function lanesFor(rows: Row[], training: string, attack: string): Row[] {
  const narrowed = (among: Row[], key: "training" | "attack", wanted: string): Row[] => {
    const value = (among.find((row) => row[key] === wanted) ?? among[0])?.[key];
    return among.filter((row) => row[key] === value);
  };
  const lanes = narrowed(rowsOf(rows, "success"), "training", training);
  if (lanes.length <= MOST_LANES) return lanes;
  const isBound = (row: Row): boolean => row.attack === "clean" || row.attack === "silence";
  const attacked = narrowed(
    lanes.filter((row) => !isBound(row)),
    "attack",
    attack,
  );
  return lanes.filter((row) => isBound(row) || attacked.includes(row));
}

function Shipped({ folder, summary }: { folder: string; summary: Summary<Plan> }): JSX.Element {
  const { training, attack } = form.value;
  const chart = useMemo(() => {
    const rows = lanesFor(summary.rows, training, attack);
    return successFigure(rows, { ...backdropOf(summary), link: linkerFor({ shipped: folder }, summary) });
  }, [summary, training, attack]);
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
