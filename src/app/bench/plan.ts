import { InputError } from "../../core/input-error.ts";
import type { ClosedLoopPlan } from "../../tasks/closed-loop/plan.ts";
import { parsePlan } from "../../tasks/tasks.ts";
import { labelled } from "../controls/labelled.ts";
import { type Form, LABELS, monitorsOf, playsClean, SETTINGS, SWEEPS, seedsField } from "./form.ts";
import { numberOf, numbersOf } from "./numbers.ts";
import type { TeamGroup } from "./own-teams.ts";

/** The plan that the controls describe, or an InputError that names the control at fault. */
export function planOf(form: Form, group?: TeamGroup): ClosedLoopPlan {
  const labelOf = (field: string): string | undefined => {
    if (field === "sweep") return LABELS.sweep1;
    const n = SWEEPS.find((n) => field === `sweep.${form[`sweep${n}`]}`);
    return n ? `${LABELS[`values${n}`]} (${LABELS[form[`sweep${n}`]]})` : LABELS[field];
  };
  return labelled(() => parsePlan(loosePlan(form, group)) as ClosedLoopPlan, labelOf);
}

function loosePlan(form: Form, group?: TeamGroup): Record<string, unknown> {
  const own = form.teams === "own" ? group : undefined;
  if (form.teams === "own" && !own)
    throw new InputError("teams: choose one or more safetensors files first.");

  const { attack, defense, fallback, alarm } = form;
  const condition = {
    attack,
    defense,
    fallback,
    alarm,
    loss: numberOf(form.loss),
    jitter: numberOf(form.jitter),
  };
  const sweeps = SWEEPS.filter((n) => form[`sweep${n}`]).map((n) => [
    form[`sweep${n}`],
    numbersOf(form[`values${n}`], `sweep.${form[`sweep${n}`]}`),
  ]);
  if (sweeps[0]?.[0] === sweeps[1]?.[0] && sweeps.length > 1) {
    throw new InputError("sweep: choose two different parameters.");
  }

  return {
    task: "beacon",
    seeds: own ? own.teams.map(({ seed }) => seed) : numbersOf(form[seedsField(form)], "seeds"),
    training: [own?.training ?? form.training],
    teams: own ? own.teams.map(({ name }) => name) : form.teams,
    conditions:
      playsClean(form) && attack !== "clean" ? [{ ...condition, attack: "clean" }, condition] : [condition],
    monitors: monitorsOf(form).map((name) => (form.pooling === "cusum" ? `${name}:cusum` : name)),
    episodes: numberOf(form.episodes),
    monitorEpisodes: numberOf(form.monitorEpisodes),
    world: settingsOf(form, "world"),
    ...(form.teams === "train" && { trainer: settingsOf(form, "trainer") }),
    sweep: Object.fromEntries(sweeps),
  };
}

function settingsOf(form: Form, group: keyof typeof SETTINGS): Record<string, number | string> {
  const names = Object.keys(SETTINGS[group]);
  return Object.fromEntries(names.map((name) => [name, numberOf(form[`${group}.${name}`])]));
}
