import type { Linker } from "../../figures/chart.ts";
import type { Backdrop } from "../../tasks/backdrop.ts";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";

/** What every part of the results is given. */
export interface SectionProps {
  summary: Summary<Plan>;
  backdrop: Backdrop;
  link?: Linker;
}

/** The URL parameters that hold the results' switches. A shared link keeps them. */
export const VIEW_PARAMETERS = [
  "frontier",
  "swept",
  "conditions",
  "pooling",
  "detected",
  "scores",
  "failures",
  "table",
] as const;
