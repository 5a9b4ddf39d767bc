import type { JSX } from "preact";
import type { Summary } from "../../tasks/summary.ts";
import type { Plan } from "../../tasks/tasks.ts";
import { RunHeading } from "../runs/run-heading.tsx";
import { RunResults } from "../runs/run-results.tsx";
import { useRun } from "../runs/watch.ts";
import { hasTeams } from "../../tasks/teams.ts";
import { form } from "./state.ts";
import { UseTeams } from "./use-teams.tsx";

interface YourRunProps {
  id?: string;
  baseline?: Summary<Plan>;
  /** What stands here while there is no such run. */
  otherwise: JSX.Element;
}

/** The run that the bench has on show. */
export function YourRun({ id, baseline, otherwise }: YourRunProps): JSX.Element {
  const run = useRun(id);
  if (!run) return otherwise;
  const { plan, name } = run.record;
  const isInUse = form.value.teams === "own" && form.value.from === id;
  return (
    <>
      <RunHeading name={name}>
        {hasTeams(plan) && plan.teams === "train" && !isInUse && <UseTeams run={run} />}
      </RunHeading>
      <RunResults run={run} baseline={baseline} />
    </>
  );
}
