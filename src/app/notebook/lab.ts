import { plot } from "@observablehq/plot";
import type { Chart } from "../../figures/chart.ts";
import { attackColor } from "../../figures/colors.ts";
import { formatLevel, formatNumber } from "../../figures/format.ts";
import { inlinePlatform } from "../../runs/inline.ts";
import type { PublishedRow } from "../../stats/rows.ts";
import { runPlan } from "../../runs/run.ts";
import { type Plan, parsePlan, planToRun, taskOf } from "../../tasks/tasks.ts";
import { InputError } from "../../core/input-error.ts";
import { memoryStore } from "../../runs/run-store.ts";
import type { Row, Summary } from "../../tasks/summary.ts";
import { STUDY_WORLD } from "../../tasks/study/protocol.ts";
import type { Trial } from "../../tasks/task.ts";
import { FILTER_KEYS, type TrialSource } from "../inspector/href.ts";
import { linkerFor } from "../inspector/linker.ts";
import { findOrigin, type Origin } from "../inspector/origin.ts";
import { openReader } from "../inspector/reader.ts";
import { platform } from "../platform/platform.ts";
import { loadShipped } from "../results/shipped.ts";
import { library } from "../runs/library.ts";
import { loadSummary } from "../runs/watch.ts";
import { conditionLabel, labelOf } from "../../evaluation/labels.ts";
import type { Definer } from "./definitions.ts";
import { figureOf, namedChart, player, table } from "./displays.tsx";
import { episodesOf, type LooseCondition } from "./episode.ts";
import { button, choice, slider } from "./inputs.tsx";
import { having, type Keys, row, rows, runNamed } from "./select.ts";

// What a cell calls `lab`. docs/notebooks.md describes each function, and saved notebooks rely on them.

/** One evaluation of one cell. */
export interface Evaluation extends Definer {
  /** Aborts when the cell is edited, or something that it reads changes. */
  signal: AbortSignal;
  onProgress: (done: number) => void;
}

const DEFAULT_TASK = STUDY_WORLD.name;
const MOST_TRIALS = 1_000_000;

/** Where each summary's trials are: at an address, or in the memory of a cell's own run. */
const sources = new WeakMap<Summary<Plan>, TrialSource>();
const ownRuns = new WeakMap<Summary<Plan>, Origin>();
/** A row does not say which world it is from. */
const plans = new WeakMap<Row, Plan>();

function remembered(summary: Summary<Plan>): Summary<Plan> {
  for (const row of summary.rows) plans.set(row, summary.plan);
  return summary;
}

function published(ours: Row, task = DEFAULT_TASK): PublishedRow | undefined {
  const plan = plans.get(ours) ?? parsePlan({ task });
  return taskOf(plan).published?.find(plan, ours);
}

async function shipped(name: string): Promise<Summary<Plan>> {
  const summary = await loadShipped(name);
  sources.set(summary, { shipped: name });
  return remembered(summary);
}

async function stored(name: string): Promise<Summary<Plan>> {
  const record = runNamed(await (await library()).list(), name);
  const summary = await loadSummary(record.id);
  sources.set(summary, { run: record.id });
  return remembered(summary);
}

async function run(input: object, { signal, onProgress, follow }: Evaluation): Promise<Summary<Plan>> {
  follow(input);
  const plan = planToRun({ task: DEFAULT_TASK, ...input });
  const store = memoryStore();
  const summary = await runPlan({
    plan,
    store,
    platform: plan.definitions ? inlinePlatform((path) => platform.asset(path)) : platform,
    signal,
    onProgress: ({ done }) => onProgress(done),
  });
  ownRuns.set(summary, { title: "", plan, store });
  return remembered(summary);
}

async function originOf(summary: Summary<Plan>): Promise<Origin | undefined> {
  const source = sources.get(summary);
  return source ? findOrigin(source) : ownRuns.get(summary);
}

async function trials(
  summary: Summary<Plan>,
  keys: Keys,
  { signal, onProgress }: Evaluation,
): Promise<Trial[]> {
  const unknown = Object.keys(keys).find((key) => !FILTER_KEYS.some((known) => known === key));
  if (unknown) throw new InputError(`lab.trials selects by ${FILTER_KEYS.join(", ")}, not by "${unknown}".`);
  const origin = await originOf(summary);
  if (!origin?.store && !origin?.computable) throw new InputError("These results come without their trials.");
  const reader = await openReader(origin, platform);
  try {
    const units = reader.units.filter(({ labels }) => having([labels], keys).length > 0);
    if (units.reduce((sum, { count }) => sum + count, 0) > MOST_TRIALS) {
      throw new InputError("These keys select more than a million trials. Name a team or a condition.");
    }
    const found: Trial[][] = [];
    for (const unit of units) {
      found.push(await reader.trials(unit, signal, true));
      onProgress(found.length / units.length);
    }
    return found.flat();
  } finally {
    reader.close();
  }
}

function figure(
  what: string | (Pick<Chart, "plot"> & { caption?: string | number | null }),
  summary: Summary<Plan>,
  options: Keys = {},
): HTMLElement {
  if (typeof what !== "string") {
    // A cell is not type-checked.
    const caption = String(what.caption ?? "");
    return figureOf({ name: "figure", title: "Figure", ...what, caption, render: plot });
  }
  const source = sources.get(summary);
  return figureOf(namedChart(what, summary, options, source && linkerFor(source, summary)));
}

/** `from` is a world's name, for its shipped team 1, or a summary, for its first team. */
async function episode(
  conditions: LooseCondition[],
  number = 0,
  from: string | Summary<Plan> = DEFAULT_TASK,
): Promise<HTMLElement> {
  const origin =
    typeof from === "string"
      ? { plan: parsePlan({ task: from, seeds: [1] }) }
      : ((await originOf(from)) ?? from);
  return player(await episodesOf(origin, conditions, number, (path) => platform.asset(path)));
}

type Quantity = number | null | { mean: number | null };

function valueOf(quantity: Quantity): number | null {
  const value = quantity !== null && typeof quantity === "object" ? quantity.mean : quantity;
  if (value !== null && typeof value !== "number") throw new InputError("Expected a number or a row.");
  return value;
}

function percent(quantity: Quantity, digits = 0): string {
  const value = valueOf(quantity);
  return value === null ? formatNumber(null) : `${formatNumber(100 * value, digits)}%`;
}

function interval({ low, high, level }: Row): string {
  return low === null
    ? "no interval"
    : `${formatLevel(level)} interval ${formatNumber(low)} to ${formatNumber(high)}`;
}

export function createLab(evaluation: Evaluation): object {
  return {
    shipped,
    stored,
    run: (plan: object) => run(plan, evaluation),
    trials: (summary: Summary<Plan>, keys: Keys = {}) => trials(summary, keys, evaluation),
    row,
    rows,
    published,
    number: (quantity: Quantity, digits?: number) => formatNumber(valueOf(quantity), digits),
    percent,
    interval,
    label: labelOf,
    describe: conditionLabel,
    color: (attack: string) => attackColor(attack),
    figure,
    episode(...given: Parameters<typeof episode>) {
      evaluation.follow(given[0]);
      return episode(...given);
    },
    table,
    choice,
    slider,
    button,
    define: evaluation.define,
  };
}
