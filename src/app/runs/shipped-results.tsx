import "./runs.css";
import type { JSX } from "preact";
import type { Summary } from "../../tasks/summary.ts";
import type { Plan } from "../../tasks/tasks.ts";
import { Results } from "../results/results.tsx";
import { SummaryExportMenu } from "./export-menu.tsx";

/** `name` is their folder in results/. */
export function ShippedResults({ name, summary }: { name: string; summary: Summary<Plan> }): JSX.Element {
  return (
    <>
      <div class="row run-tools">
        <p class="run-digest">
          <span class="hint">
            digest <code title={summary.digest ?? ""}>{summary.digest?.slice(0, 12)}</code>
          </span>
        </p>
        <SummaryExportMenu name={name} summary={summary} />
      </div>
      <Results summary={summary} source={{ shipped: name }} />
    </>
  );
}
