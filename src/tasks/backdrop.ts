import { type Publication, ROW_KEYS, type Row } from "../stats/rows.ts";
import type { Summary } from "./summary.ts";
import type { Traits } from "./task.ts";
import { type Plan, taskOf } from "./tasks.ts";

/** What a run's results may be drawn against. Nothing in it comes from another world. */
export interface Backdrop extends Pick<Traits<Plan>, "chance" | "links" | "fieldLabels"> {
  published?: Publication;
  /** The rows of a shipped run in the same world. */
  baseline: Row[];
  /** Whether a seed there is the same team as here. */
  sameTeams: boolean;
}

type Results = Pick<Summary<Plan>, "plan" | "rows">;

export function backdropOf(results: Results, shipped?: Results): Backdrop {
  const { plan } = results;
  const shared = shipped?.plan.task === plan.task ? taskOf(plan).shares(plan, shipped.plan) : "nothing";
  const { chance, links, fieldLabels } = taskOf(plan);
  return {
    chance,
    links,
    fieldLabels,
    published: publishedBeside(results),
    baseline: shipped && shared !== "nothing" ? shipped.rows : [],
    sameTeams: shared === "agents",
  };
}

function publishedBeside({ plan, rows }: Results): Publication | undefined {
  const task = taskOf(plan);
  return (
    task.published && {
      source: task.published.source,
      rows: rows.flatMap((row) => {
        const theirs = task.published?.find(plan, row);
        if (!theirs) return [];
        const keys = Object.fromEntries(ROW_KEYS.map((key) => [key, row[key]]));
        return { ...theirs, ...keys, unjudged: task.whyTooSmall(plan, row) };
      }),
    }
  );
}
