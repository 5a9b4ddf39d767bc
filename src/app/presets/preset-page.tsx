import "./presets.css";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { presets } from "../../tasks/presets.ts";
import { parsePlan } from "../../tasks/tasks.ts";
import { UseTeams } from "../bench/use-teams.tsx";
import { Loaded, useAction, useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { route, setParams } from "../frame/router.ts";
import { loadShipped } from "../results/shipped.ts";
import { shownRecords, startRun } from "../runs/controller.ts";
import { EngineChoice } from "../runs/engine-choice.tsx";
import { RunResults } from "../runs/run-results.tsx";
import { ShippedResults } from "../runs/shipped-results.tsx";
import { useRun } from "../runs/watch.ts";
import { trainsTeams } from "../../tasks/teams.ts";

interface PresetProps {
  /** The name of both the plan and its shipped results. */
  preset: string;
  title: string;
  action: string;
  cost: string;
}

export function PresetPage({
  children,
  ...preset
}: PresetProps & { children: ComponentChildren }): JSX.Element {
  return (
    <>
      <h1>{preset.title}</h1>
      <p class="lede">{children}</p>
      <PresetRun {...preset} />
    </>
  );
}

/** A preset's shipped results, and the reader's own run of it drawn over them. */
export function PresetRun({ preset, title, action, cost }: PresetProps): JSX.Element {
  const plan = useMemo(() => parsePlan(presets[preset]), [preset]);
  const shipped = useAsync(() => loadShipped(preset), [preset]);
  const engine = route.value.params.get("engine") ?? "auto";
  const latest = useMemo(() => {
    const text = JSON.stringify(plan);
    return shownRecords.value?.find((record) => JSON.stringify(record.plan) === text);
  }, [plan, shownRecords.value]);
  const run = useRun(latest?.id);
  const start = useAction(() => startRun(plan, { name: title, engine }));

  return (
    <>
      {(!latest || latest.status === "done") && (
        <div class="panel preset-start">
          <div class="field">
            <button type="button" class="primary" onClick={() => start.run()}>
              {action}
            </button>
            <p class="hint">{cost}</p>
          </div>
          {trainsTeams(plan) && (
            <EngineChoice value={engine} onChange={(chosen) => setParams({ engine: chosen })} />
          )}
        </div>
      )}
      <Notice kind="error">{start.error}</Notice>
      {run && <UseTeams run={run} />}
      {run ? (
        <RunResults run={run} baseline={shipped.value} />
      ) : (
        <Loaded state={shipped}>{(summary) => <ShippedResults name={preset} summary={summary} />}</Loaded>
      )}
    </>
  );
}
