import * as z from "zod";
import type { Condition } from "../../channel/condition.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { remembered } from "../../core/remembered.ts";
import { conditionField, monitorField, searchEpisodesField } from "../conditions.ts";
import { fields, formatField, numberIn, oneOf, parseFields, setOf } from "../fields.ts";
import { STUDY_CONDITIONS, STUDY_EPISODES, STUDY_MONITOR_EPISODES, STUDY_SEEDS } from "../study/protocol.ts";
import {
  TRAINING_RULES,
  type TrainerSettings,
  type TrainingRule,
  trainerSettingsOf,
} from "../../rl/settings.ts";
import { type WorldName, worldOf } from "../../worlds/catalog.ts";
import { type Design, designIn } from "../../worlds/design.ts";
import {
  ALGORITHMS,
  protocolValues,
  type Setting,
  type Settings,
  setupOf,
  type World,
} from "../../worlds/world.ts";
import { isNameAxis, NAME_AXES, type Sweep, sweptConditions } from "./sweep.ts";
import type { HasDefinitions } from "../../channel/catalog.ts";
import { definitionsField, offeredDefinitions } from "../definitions.ts";

export interface ClosedLoopPlan extends HasDefinitions, Design {
  format: 1;
  /** The world's name. */
  task: WorldName;
  seeds: number[];
  training: TrainingRule[];
  /** A list holds one safetensors file for each seed. */
  teams: "shipped" | "train" | string[];
  conditions: Condition[];
  monitors: string[];
  /** The training rules whose teams the monitors watch. */
  monitored: TrainingRule[];
  episodes: number;
  /** The size of each of the monitors' sets: fit, calibration and test. */
  monitorEpisodes: number;
  /** How many steps after an attack begins an alarm still counts as a warning. */
  warnWithin?: number;
  /** The budget of one search, if not the usual. */
  searchEpisodes?: number;
  /** Whether to measure the MAC's field table. */
  fieldTable: boolean;
  /** The world's settings. */
  world: Settings;
  trainer: TrainerSettings;
  sweep: Sweep;
}

const MAX_CONDITIONS = 2000;
const MAX_SWEEP_POINTS = 1000;

const valueOf = ({ min, max, whole }: Setting): z.ZodNumber => numberIn(min, max, whole);
const axis = (value: z.ZodNumber): z.ZodOptional<z.ZodArray<z.ZodNumber>> => setOf(value, 1, 100).optional();

function settingsField<Name extends string>(
  settings: Record<Name, Setting>,
): z.ZodType<Record<Name, number>> {
  const shape = Object.entries<Setting>(settings).map(([name, setting]) => [
    name,
    valueOf(setting).default(setting.protocol),
  ]);
  return fields(Object.fromEntries(shape)).prefault({}) as z.ZodType as z.ZodType<Record<Name, number>>;
}

function sweepField(world: World): z.ZodType<Partial<Sweep>> {
  return fields({
    ...Object.fromEntries(Object.keys(NAME_AXES).map((name) => [name, axis(numberIn(0, 1000))])),
    loss: axis(numberIn(0, 1)),
    jitter: axis(numberIn(0, 0.95)),
    links: axis(numberIn(0, world.speakers.length, true)),
    ...Object.fromEntries(
      Object.entries({ world: world.settings, trainer: trainerSettingsOf(world) }).flatMap(
        ([part, settings]) =>
          Object.entries<Setting>(settings).map(([name, setting]) => [
            `${part}.${name}`,
            axis(valueOf(setting)),
          ]),
      ),
    ),
  });
}

const schemaFor = (world: World, offered: HasDefinitions = {}) =>
  fields({
    format: formatField,
    task: z.literal(world.name, { error: `must be ${world.name}` }),
    seeds: setOf(numberIn(0, 4294967295, true), 1, 1000).default(STUDY_SEEDS.slice(0, world.shipped?.count)),
    training: setOf(oneOf(TRAINING_RULES), 1, TRAINING_RULES.length).default(["blackout" as const]),
    memory: z.boolean({ error: "must be true or false" }).optional(),
    algorithm: oneOf(ALGORITHMS).optional(),
    teams: z
      .union([z.enum(["shipped", "train"]), z.array(z.string().min(1))], {
        error: "must be shipped, train, or a list of safetensors files",
      })
      .optional(),
    conditions: setOf(conditionField(setupOf(world), offered), 1, MAX_CONDITIONS).prefault(STUDY_CONDITIONS),
    monitors: setOf(monitorField(setupOf(world), offered), 0, 20).default([]),
    monitored: setOf(oneOf(TRAINING_RULES), 1, TRAINING_RULES.length).optional(),
    episodes: numberIn(1, 10_000_000, true).default(STUDY_EPISODES),
    monitorEpisodes: numberIn(10, 10_000, true).default(STUDY_MONITOR_EPISODES),
    warnWithin: numberIn(0, 1000, true).optional(),
    searchEpisodes: searchEpisodesField,
    fieldTable: z.boolean({ error: "must be true or false" }).default(false),
    world: settingsField(world.settings),
    trainer: settingsField(trainerSettingsOf(world)),
    sweep: sweepField(world).default({}),
    definitions: z.unknown().optional(),
  });

const schemas = new WeakMap<World, ReturnType<typeof schemaFor>>();

/** The one place where a loose plan for a world becomes a complete one. */
export function completePlan(world: World, input: unknown): ClosedLoopPlan {
  const offered = offeredDefinitions(input ?? {});
  const schema =
    offered.length > 0 ? schemaFor(world, { definitions: offered }) : remembered(schemas, world, schemaFor);
  const loose = parseFields(schema, input);
  const task = world.name as WorldName;
  const sweep = Object.fromEntries(Object.entries(loose.sweep).filter(([, values]) => values)) as Sweep;
  const settings = { world: loose.world, trainer: loose.trainer, sweep, ...definitionsField(loose, offered) };
  const design = designIn(worldOf({ task, definitions: settings.definitions }), loose);
  const isShipped =
    !whyNotShipped(world, loose) && changedSettings({ task, ...design, ...settings }).length === 0;
  const plan: ClosedLoopPlan = {
    format: 1,
    task,
    seeds: loose.seeds,
    training: loose.training,
    ...design,
    teams: loose.teams ?? (isShipped ? "shipped" : "train"),
    conditions: loose.conditions,
    monitors: loose.monitors,
    monitored: loose.monitored ?? loose.training,
    episodes: loose.episodes,
    monitorEpisodes: loose.monitorEpisodes,
    ...(loose.warnWithin !== undefined && { warnWithin: loose.warnWithin }),
    ...(loose.searchEpisodes !== undefined && { searchEpisodes: loose.searchEpisodes }),
    fieldTable: loose.fieldTable,
    ...settings,
  };
  if (!plan.monitored.every((rule) => plan.training.includes(rule))) {
    throw new InputError(`monitored: must be among the plan's training rules (${plan.training.join(", ")}).`);
  }
  checkTeams(plan);
  checkSweep(plan);
  return plan;
}

export function whyNotShipped(
  { shipped, label }: World,
  plan: Pick<ClosedLoopPlan, "seeds" | "training">,
): string | undefined {
  if (!shipped) return `teams: ${label} has no shipped teams`;
  const seed = plan.seeds.find((value) => value < 1 || value > shipped.count);
  if (seed !== undefined) return `seeds: shipped teams have seeds 1 to ${shipped.count}, not ${seed}`;
  const rule = plan.training.find((name) => !shipped.training.includes(name));
  return rule && `training: ${label} has no shipped ${rule} teams`;
}

/** The settings that differ from the protocol's or are swept, such as "world.viewRadius". */
export function changedSettings(
  plan: Pick<ClosedLoopPlan, "task" | "world" | "trainer" | "sweep" | "definitions" | keyof Design>,
): string[] {
  const { world, trainer, sweep } = plan;
  const changed = (part: string, ours: Record<string, number>, theirs: Record<string, number>): string[] =>
    Object.keys(ours)
      .filter((name) => ours[name] !== theirs[name] || `${part}.${name}` in sweep)
      .map((name) => `${part}.${name}`);
  return [
    ...changed("world", world, protocolValues(worldOf(plan).settings)),
    ...changed("trainer", trainer, protocolValues(trainerSettingsOf(worldOf(plan)))),
  ];
}

function checkTeams(plan: ClosedLoopPlan): void {
  const { teams, seeds, training } = plan;
  if (teams === "train") return;
  const trainerSetting = changedSettings(plan).find((name) => name.startsWith("trainer."));
  if (trainerSetting)
    throw new InputError(`${trainerSetting}: has no effect on ready-made teams; set teams to train.`);
  if (teams === "shipped") {
    const lack = whyNotShipped(worldOf(plan), plan);
    if (lack) throw new InputError(`${lack}; set teams to train.`);
  } else if (teams.length !== seeds.length) {
    throw new InputError(
      `teams: must list one file for each of the ${seeds.length} seeds, not ${teams.length}.`,
    );
  } else if (training.length > 1) {
    throw new InputError("training: must name one rule when teams lists files.");
  }
}

function checkSweep(plan: ClosedLoopPlan): void {
  const points = Object.values(plan.sweep).reduce((count, values) => count * values.length, 1);
  if (points > MAX_SWEEP_POINTS || points * plan.conditions.length > MAX_CONDITIONS) {
    throw new InputError(
      `sweep: has ${points} points for each of ${plan.conditions.length} conditions; at most ${MAX_SWEEP_POINTS} points, and ${MAX_CONDITIONS} conditions in all, are allowed.`,
    );
  }
  for (const name of Object.keys(plan.sweep).filter(isNameAxis)) {
    if (!plan.conditions.some((condition) => NAME_AXES[name](condition[name], plan).item.parameter)) {
      throw new InputError(`sweep.${name}: needs a condition whose ${name} takes a parameter after a colon.`);
    }
  }
  try {
    sweptConditions(plan);
  } catch (error) {
    throw new InputError(`sweep: ${messageOf(error)}.`);
  }
}
