import { TRAINER_SETTINGS } from "../../rl/settings.ts";
import { ARENA_SETTINGS } from "../../worlds/beacon/arena.ts";
import type { ClosedLoopPlan } from "../../tasks/closed-loop/plan.ts";
import { sweptVariants } from "../../tasks/closed-loop/sweep.ts";
import { listOf, numberOf } from "./numbers.ts";
import type { TeamGroup } from "./own-teams.ts";

/** The bench's controls as typed, under the names that they have in the URL. */
export type Form = Record<string, string>;

export const SETTINGS = { world: ARENA_SETTINGS, trainer: TRAINER_SETTINGS };
export const SWEEPS = [1, 2] as const;

const ALL_SETTINGS = Object.entries(SETTINGS).flatMap(([group, settings]) =>
  Object.entries(settings).map(([name, setting]) => ({ ...setting, field: `${group}.${name}` })),
);
export const SETTING_FIELDS = ALL_SETTINGS.map(({ field }) => field);

export function fieldsOf(group: keyof typeof SETTINGS): string[] {
  return SETTING_FIELDS.filter((field) => field.startsWith(`${group}.`));
}

/** What each field is called on screen. */
export const LABELS: Form = {
  attack: "Attack",
  defense: "Defense",
  fallback: "Fallback",
  alarm: "Alarm",
  loss: "Loss",
  jitter: "Jitter",
  teams: "Teams",
  seeds: "Seeds",
  newSeeds: "Seeds",
  training: "Training rule",
  episodes: "Episodes a team",
  monitors: "Monitors",
  monitorEpisodes: "Episodes to fit and to test a monitor",
  engine: "Engine",
  sweep1: "Sweep",
  values1: "Values",
  sweep2: "Second sweep",
  values2: "Second values",
  ...Object.fromEntries(ALL_SETTINGS.map(({ field, label }) => [field, label])),
};

const DEFAULTS: Form = {
  attack: "stale",
  defense: "none",
  fallback: "zero",
  alarm: "any",
  loss: "0",
  jitter: "0",
  teams: "shipped",
  from: "",
  group: "",
  seeds: "1-20",
  newSeeds: "21-22",
  training: "blackout",
  episodes: "2000",
  clean: "yes",
  monitors: "",
  pooling: "own",
  monitorEpisodes: "1000",
  engine: "auto",
  ...Object.fromEntries(SWEEPS.flatMap((n) => [`sweep${n}`, `values${n}`]).map((name) => [name, ""])),
  ...Object.fromEntries(ALL_SETTINGS.map(({ field, protocol }) => [field, String(protocol)])),
};

export function formOf(params: URLSearchParams): Form {
  return Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, usual]) => [name, params.get(name) ?? usual]),
  );
}

/** What the URL must hold of some changes: a default is left out. */
export function paramsOf(changes: Form): Record<string, string | undefined> {
  return Object.fromEntries(
    Object.entries(changes).map(([name, text]) => [name, text === DEFAULTS[name] ? undefined : text]),
  );
}

/** Those of `names` that are not at their defaults, each with its default. */
export function changedIn(form: Form, names: string[]): Form {
  const changed = names.filter((name) => numberOf(form[name]) !== numberOf(DEFAULTS[name]));
  return Object.fromEntries(changed.map((name) => [name, DEFAULTS[name]]));
}

export function monitorsOf(form: Form): string[] {
  return form.monitors.split(",").filter(Boolean);
}

/** The harm needs a clean twin. Only the shipped teams, which have a shipped one to stand beside, may go without. */
export function playsClean(form: Form): boolean {
  return form.clean === "yes" || form.teams !== "shipped";
}

export function chosenGroup(form: Form, groups: TeamGroup[]): TeamGroup | undefined {
  return groups.find(({ id }) => id === form.group) ?? groups.at(0);
}

/**
 * The controls that give this plan, or its last condition and first two sweeps where it is more than a bench can say.
 * Teams from files are those that the run `id` holds.
 */
export function formFor(plan: ClosedLoopPlan, id = ""): Form {
  const { conditions, monitors, teams } = plan;
  const condition = conditions[conditions.length - 1];
  const sweeps = Object.entries(plan.sweep)
    .slice(0, SWEEPS.length)
    .map(([axis, values], index) => ({
      [`sweep${index + 1}`]: axis,
      [`values${index + 1}`]: listOf(values),
    }));
  const seeds = listOf(plan.seeds);
  return {
    ...DEFAULTS,
    ...asText(condition),
    ...(Array.isArray(teams) ? { teams: "own", from: id } : { teams, [seedsField({ teams })]: seeds }),
    ...(teams === "shipped" &&
      condition.attack !== "clean" && {
        clean: conditions.some(({ attack }) => attack === "clean") ? "yes" : "no",
      }),
    training: plan.training[0],
    ...asText({ episodes: plan.episodes, monitorEpisodes: plan.monitorEpisodes }),
    monitors: [...new Set(monitors.map((monitor) => monitor.replace(/:cusum$/, "")))].join(),
    pooling: monitors.some((monitor) => monitor.endsWith(":cusum")) ? "cusum" : "own",
    ...asText(plan.world, "world."),
    ...asText(plan.trainer, "trainer."),
    ...Object.assign({}, ...sweeps),
  };
}

function asText(values: object, prefix = ""): Form {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, String(value)]));
}

/** The form with the teams of the run `id`. Teams that were trained in that run bring their world along. */
export function withTeamsOf(form: Form, plan: ClosedLoopPlan, id: string): Form {
  const trained = plan.teams === "train";
  // Such a sweep made the teams, and is now the choice of a group.
  const spent = SWEEPS.filter((n) => {
    const axis = form[`sweep${n}`];
    return axis.startsWith("trainer.") || (trained && axis.startsWith("world.") && axis in plan.sweep);
  });
  return {
    ...form,
    ...(plan.teams === "shipped"
      ? { teams: "shipped", seeds: listOf(plan.seeds), training: plan.training[0] }
      : { teams: "own", from: id, group: "" }),
    ...(trained && asText(sweptVariants(plan)[0].world, "world.")),
    ...Object.assign({}, ...spent.map((n) => ({ [`sweep${n}`]: "", [`values${n}`]: "" }))),
  };
}

/** A sweep's point under the labels on screen: "world.viewRadius=0.1" is "View radius 0.1". */
export function settingLabel(setting: string): string {
  const parts = setting.split(" ").map((part) => part.replace(/^(.+)=/, (_, axis) => `${LABELS[axis]} `));
  return parts.join(", ");
}

/** The world settings in a group's id, such as "blackout world.viewRadius=0.1". */
export function worldOfGroup(id: string): Form {
  return Object.fromEntries([...id.matchAll(/(world\.\w+)=(\S+)/g)].map(([, name, value]) => [name, value]));
}

/** Twenty shipped teams are a second's work, and twenty new ones minutes', so each has its own list. */
export function seedsField(form: Form): string {
  return form.teams === "train" ? "newSeeds" : "seeds";
}
