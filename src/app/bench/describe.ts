import type { ClosedLoopPlan } from "../../tasks/closed-loop/plan.ts";
import { counted } from "../controls/words.ts";
import { conditionLabel, labelOf } from "../../evaluation/labels.ts";
import { worldOf } from "../../worlds/catalog.ts";
import { fieldsOf, labelsIn } from "./fields.ts";
import { changedIn, formFor, settingLabel } from "./form.ts";
import { listOf } from "./numbers.ts";

/** Each setting that is swept or is not the protocol's, under its label on the bench. */
export function settingsOf(plan: ClosedLoopPlan): { label: string; value: string; protocol?: string }[] {
  const form = formFor(plan);
  const world = worldOf(plan);
  const labels = labelsIn(world);
  const changed = Object.entries(changedIn(form, fieldsOf(world), world)).filter(
    ([name]) => !(name in plan.sweep),
  );
  return [
    ...changed.map(([name, protocol]) => ({ label: labels[name], value: form[name], protocol })),
    ...Object.entries(plan.sweep).map(([axis, values]) => ({
      label: `${labels[axis]} swept over`,
      value: listOf(values),
    })),
  ];
}

/** Names whatever is not as on the untouched bench. `trainedWith` is the sweep's point that own teams came from. */
export function nameOf(plan: ClosedLoopPlan, trainedWith?: string): string {
  const { conditions, seeds, teams, training, monitors, episodes, monitorEpisodes } = plan;
  const changed = changedIn(formFor(plan), [
    "world",
    "memory",
    "algorithm",
    "training",
    "clean",
    "episodes",
    "monitorEpisodes",
  ]);
  const source = Array.isArray(teams) ? "own" : teams === "train" ? "new" : "shipped";
  const rule = changed.training ? ` ${training[0]}` : "";
  const which = Array.isArray(teams)
    ? originOf(teams, trainedWith && settingLabel(worldOf(plan), trainedWith))
    : seeds.some((seed, index) => seed !== index + 1) && listOf(seeds);
  return [
    (changed.world || changed.memory || changed.algorithm) && worldOf(plan).label,
    conditionLabel({
      ...conditions[conditions.length - 1],
      ...("links" in plan.sweep && { links: undefined }),
    }),
    changed.clean && "no clean twin",
    `${counted(seeds.length, `${source}${rule} team`)}${which ? ` (${which})` : ""}`,
    ...settingsOf(plan).map(({ label, value }) => `${label} ${value}`),
    monitors.map((monitor) => labelOf("monitor", monitor)).join(", "),
    monitors.length > 0 && changed.monitorEpisodes && counted(monitorEpisodes, "monitor episode"),
    plan.warnWithin !== undefined && `warning within ${counted(plan.warnWithin, "step")}`,
    changed.episodes && counted(episodes, "episode"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function originOf(files: string[], trainedWith?: string): string {
  if (trainedWith) return `trained with ${trainedWith}`;
  return `${files[0].replace(/\.safetensors$/, "")}${files.length > 1 ? ", …" : ""}`;
}
