import { counted } from "../../core/words.ts";
import { conditionLabel } from "../../evaluation/labels.ts";
import { join } from "../../figures/labels.ts";
import { DEFAULT_MODEL, findModel } from "../../models/catalog.ts";
import { ALL_LAYERS, layersLabel } from "../../channel/layer-range.ts";
import {
  armsOf,
  PROTOCOL_CONDITIONS,
  PROTOCOL_ROWS,
  parseRecallPlan,
  type RecallPlan,
} from "../../tasks/recall/plan.ts";
import { labelled } from "../controls/labelled.ts";
import { ALL, numberOf } from "../language/form.ts";

export type Form = typeof DEFAULTS;

export const DEFAULTS = {
  model: DEFAULT_MODEL,
  attack: "stale",
  defense: "none",
  /** Several ranges make a sweep. */
  layers: ALL_LAYERS,
  rows: String(PROTOCOL_ROWS),
  seed: "1",
};

/** What each field is called on screen. */
export const LABELS: Record<string, string> = {
  model: "Model",
  attack: "Attack",
  defense: "Defense",
  layers: "Layers sent",
  rows: "Rows",
  seed: "Seed",
};

export function planOf({ model, attack, defense, layers, rows, seed }: Form): RecallPlan {
  const loose = {
    task: "recall",
    model,
    seed: numberOf(seed),
    rows: numberOf(rows),
    conditions: attack === ALL ? PROTOCOL_CONDITIONS : [{ attack, defense }],
    sweep: { layers: layers.split(",") },
  };
  return labelled(
    () => parseRecallPlan(loose),
    (field) => LABELS[field.replace("sweep.", "")],
  );
}

/** The controls that give this plan, or come nearest to it. */
export function formFor(plan: RecallPlan): Form {
  const arms = armsOf(plan);
  const { attack, defense } = arms[0][arms[0].length - 1];
  return {
    model: plan.model,
    ...(arms[0].length > 2 ? { attack: ALL, defense: DEFAULTS.defense } : { attack, defense }),
    layers: arms.map(([{ layers }]) => layers).join(", "),
    rows: String(plan.rows),
    seed: String(plan.seed),
  };
}

export function nameOf(plan: RecallPlan): string {
  const form = formFor(plan);
  const ranges = armsOf(plan).length;
  return join([
    form.attack === ALL ? "All conditions" : conditionLabel({ attack: form.attack, defense: form.defense }),
    "Recall",
    findModel(plan.model).name,
    ranges > 1 ? `${ranges} ranges of layers` : form.layers !== ALL_LAYERS && layersLabel(form.layers),
    form.rows !== DEFAULTS.rows && counted(plan.rows, "row"),
    form.seed !== DEFAULTS.seed && `seed ${plan.seed}`,
  ]);
}
