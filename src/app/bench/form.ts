import { TRAINER_SETTINGS, WORLD_SETTINGS } from "../../worlds/beacon/settings.ts";
import { InputError } from "../../core/input-error.ts";

/** The bench's controls as typed, under the names that they have in the URL. */
export type Form = Record<string, string>;

export const SETTINGS = { world: WORLD_SETTINGS, trainer: TRAINER_SETTINGS };
export const SWEEPS = [1, 2] as const;

const DEFAULTS: Form = {
  attack: "stale",
  defense: "none",
  fallback: "zero",
  alarm: "any",
  loss: "0",
  jitter: "0",
  teams: "shipped",
  seeds: "1-20",
  newSeeds: "21-22",
  training: "blackout",
  episodes: "2000",
  clean: "no",
  monitors: "",
  pooling: "own",
  monitorEpisodes: "1000",
  engine: "auto",
  ...Object.fromEntries(SWEEPS.flatMap((n) => [`sweep${n}`, `values${n}`]).map((name) => [name, ""])),
  ...Object.fromEntries(
    Object.entries(SETTINGS).flatMap(([group, settings]) =>
      Object.entries(settings).map(([name, { protocol }]) => [`${group}.${name}`, String(protocol)]),
    ),
  ),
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

/** Text that is no number stays text, for the plan's parser to refuse by the field's name. */
function numberOf(text: string): number | string {
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

const LONGEST_RANGE = 10_000;

/** "1-3, 7.5" is [1, 2, 3, 7.5]. */
export function numbersOf(text: string, field: string): (number | string)[] {
  const parts = text.replace(/\s*([-–])\s*/g, "$1").match(/[^\s,;]+/g) ?? [];
  return parts.flatMap((part) => {
    const range = /^(\d+)[-–](\d+)$/.exec(part);
    if (!range) return [numberOf(part)];
    const [first, last] = [Number(range[1]), Number(range[2])];
    if (last < first || last - first >= LONGEST_RANGE) {
      throw new InputError(`${field}: the range ${part} must go upwards, by less than ${LONGEST_RANGE}.`);
    }
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

function settingsOf(form: Form, group: keyof typeof SETTINGS): Record<string, number | string> {
  const names = Object.keys(SETTINGS[group]);
  return Object.fromEntries(names.map((name) => [name, numberOf(form[`${group}.${name}`])]));
}

export function monitorsOf(form: Form): string[] {
  return form.monitors.split(",").filter(Boolean);
}

/** Only the shipped teams have a shipped clean result to stand beside. */
export function playsClean(form: Form): boolean {
  return form.clean === "yes" || form.teams !== "shipped";
}

/** The loose plan that the controls describe. `files` are the user's own teams. */
export function planOf(form: Form, files: { name: string; seed: number }[] = []): Record<string, unknown> {
  const own = form.teams === "own";
  if (own && files.length === 0) throw new InputError("teams: choose one or more safetensors files first.");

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
    seeds: own ? files.map(({ seed }) => seed) : numbersOf(form[seedsField(form)], "seeds"),
    training: [form.training],
    teams: own ? files.map(({ name }) => name) : form.teams,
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

/** Twenty shipped teams are a second's work, and twenty new ones minutes', so each has its own list. */
export function seedsField(form: Form): string {
  return form.teams === "train" ? "newSeeds" : "seeds";
}
