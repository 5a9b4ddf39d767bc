import type { JSX } from "preact";
import { type Plan, taskOf } from "../../tasks/tasks.ts";
import { useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";

/** Offers the language models that a plan needs and this browser lacks. Their code loads only for such a plan. */
export function PlanModels({ plan }: { plan: Plan }): JSX.Element {
  const specs = taskOf(plan).models?.(plan);
  const { value, error } = useAsync(async () => specs && import("../models/needed-models.tsx"), [plan.task]);
  return specs && value ? <value.NeededModels specs={specs} /> : <Notice kind="error">{error}</Notice>;
}
