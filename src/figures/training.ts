import { line } from "@observablehq/plot";
import type { TrainingCurve } from "../stats/rows.ts";
import { axes } from "./axes.ts";
import type { Chart } from "./chart.ts";
import { seriesColor, seriesDash } from "./colors.ts";
import { capitalised, teamsLabel } from "./labels.ts";
import { distinct } from "./rows.ts";

/** With the plan, the axis and the legend stand still while the curves grow. */
export function trainingFigure(
  curves: TrainingCurve[],
  plan?: { training: string[]; trainer: { updates: number } },
): Chart {
  const rules = distinct(
    [...(plan?.training ?? []), ...curves.map(({ training }) => training)],
    (rule) => rule,
  );
  const groups = rules.map(
    (training) => [teamsLabel({ training }), curves.filter((curve) => curve.training === training)] as const,
  );
  const updates = plan?.trainer.updates ?? 1;
  const last = Math.max(updates, ...curves.map(({ points }) => points.at(-1)?.[0] ?? 0));
  const key = groups.map(([label], index) => ({
    label: capitalised(label),
    color: seriesColor(index),
    dash: seriesDash(index),
    line: "across" as const,
  }));
  return {
    name: "training",
    title: "Accuracy while training",
    caption:
      "Each line is one team. A long plateau is normal: the speaker has no reason to inform until the listener listens.",
    plot: (width) =>
      axes(
        {
          x: { label: "Update", domain: [0, last] },
          y: { label: "Share of episodes that succeed" },
          key,
          width,
        },
        groups.map(([, members], index) =>
          members.map(({ points }) =>
            line(points, {
              stroke: key[index].color,
              strokeDasharray: key[index].dash,
              strokeWidth: curves.length > 4 ? 1 : 1.8,
              strokeOpacity: curves.length > 4 ? 0.6 : 1,
            }),
          ),
        ),
      ),
  };
}
