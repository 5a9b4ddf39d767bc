import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunRecord } from "../../runs/store/runs.ts";
import { formFor, paramsOf } from "../bench/form.ts";
import { UseTeams } from "../bench/use-teams.tsx";
import { useAction } from "../controls/async.tsx";
import { TextField } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { href, type Route } from "../frame/router.ts";
import { formFor as recallFormFor } from "../recall/form.ts";
import { formFor as twoBitFormFor } from "../two-bit/form.ts";
import { taskOf } from "../../tasks/tasks.ts";
import { hasTeams } from "../../tasks/teams.ts";
import { ExportMenu } from "./export-menu.tsx";
import { library } from "./library.ts";
import { RunResults } from "./run-results.tsx";
import { useRun } from "./watch.ts";

const FORMS = { recall: recallFormFor, "two-bit": twoBitFormFor };

export default function RunView({ rest: id }: Route): JSX.Element {
  const run = useRun(id);
  const name = run?.record.name;
  useEffect(() => {
    if (name) document.title = `${name} · Replay Lab`;
  }, [name]);
  if (run === undefined) return <p class="loading">Loading…</p>;
  if (run === null) {
    return (
      <>
        <h1>No such run</h1>
        <p class="lede">
          It was deleted, or made in another browser. To share a run, use Copy link or export its zip. See{" "}
          <a href={href("runs")}>the runs kept here</a>.
        </p>
      </>
    );
  }
  const bench = !run.record.plan.definitions && benchHref(run.record);
  return (
    <>
      <h1>{run.record.name}</h1>
      <div class="row">
        <Rename record={run.record} />
        {bench && (
          <a class="button" href={bench}>
            Open on the bench
          </a>
        )}
        <UseTeams run={run} />
        {run.summary.digest === null && run.record.status !== "running" && <ExportMenu run={run} />}
      </div>
      <RunResults run={run} />
    </>
  );
}

function benchHref({ id, plan }: RunRecord): string | false {
  if (hasTeams(plan)) return href("", { ...paramsOf(formFor(plan, id)), run: id });
  const { form } = taskOf(plan);
  return form ? href(form, { ...FORMS[form](plan as never), run: id }) : false;
}

function Rename({ record }: { record: RunRecord }): JSX.Element {
  // Until it is edited, the box follows the stored name, which another tab may change.
  const [edited, setName] = useState<string>();
  const name = edited ?? record.name;
  const save = useAction(async () => {
    if (name.trim() === "") throw new Error("A run needs a name.");
    await (await library()).update(record.id, { name: name.trim() });
    setName(undefined);
  });
  return (
    <details class="run-name">
      <summary>Rename</summary>
      <form
        class="row"
        onSubmit={(event) => {
          event.preventDefault();
          save.run();
        }}
      >
        <TextField label="Name" value={name} onChange={setName} />
        <button type="submit">Save</button>
      </form>
      <Notice kind="error">{save.error}</Notice>
    </details>
  );
}
