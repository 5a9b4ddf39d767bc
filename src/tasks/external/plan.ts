import * as z from "zod";
import type { Setup } from "../../channel/catalog.ts";
import { type Condition, monitorIn } from "../../channel/condition.ts";
import { InputError } from "../../core/input-error.ts";
import { findMonitor } from "../../detection/catalog.ts";
import { conditionField } from "../conditions.ts";
import { fields, formatField, numberIn, oneOf, parseFields, setOf } from "../fields.ts";
import type { BasePlan } from "../task.ts";
import { conditionsField, monitorsField, SIZE_FIELDS } from "./fields.ts";
import { BLOCK, MOST_LINKS, MOST_PREDICTED_NUMBERS, MOST_TEAMS, MOST_UNITS } from "./sizes.ts";

/** What all the messages from one sender to one receiver have in common. */
export interface LinkForm {
  sender: string;
  receiver: string;
  shape: number[];
  /** Whether its numbers are integers. */
  tokens: boolean;
  /** How many numbers its receiver's context has. */
  context: number;
  /** The token that stands for no message, if that is not 0. */
  silence: number | null;
}

const name = z.string().max(200, { error: "must have at most 200 letters" });

const linkFormSchema = fields({
  sender: name,
  receiver: name,
  shape: z.array(z.int().min(0)).max(64),
  tokens: z.boolean(),
  context: z.int().min(0),
  silence: z.int({ error: "must be a whole number" }).nullable(),
});

export function parseLinkForm(input: unknown): LinkForm {
  return parseFields(linkFormSchema, input);
}

export const OUTCOMES = ["success", "return"] as const;

/** A run of a user's own system. All but the conditions, the monitors and their sizes is found by playing it. */
export interface ExternalPlan extends BasePlan {
  task: "external";
  /** For each team, a hash of some clean episodes, or VARIES. */
  systems: string[];
  /** What an episode reports. */
  returns: (typeof OUTCOMES)[number][];
  /** In the order of their first use. */
  links: LinkForm[];
  conditions: Condition[];
  monitors: string[];
  episodes: number;
  /** The size of each of the monitors' sets: fit, calibration and test. */
  monitorEpisodes: number;
  /** Episodes in one unit. */
  block: number;
  /** How many episodes of each condition keep their messages. */
  traced: number;
  warnWithin?: number;
  searchEpisodes?: number;
}

/** Stands for a team that does not play a seed the same way twice. */
export const VARIES = "varies";

export function linkName({ sender, receiver }: LinkForm): string {
  return `${sender} → ${receiver}`;
}

export function dimsOf({ shape }: LinkForm): number {
  return shape.reduce((a, b) => a * b, 1);
}

/** Whether one's frames can stand in for the other's, or be held against them. */
export function areAlike(a: LinkForm, b: LinkForm): boolean {
  return a.receiver === b.receiver && a.tokens === b.tokens && a.shape.join() === b.shape.join();
}

export function setupWith(links: number, context: number): Setup {
  return { links, context: context > 0 ? [context] : [], settings: [], hasTruth: false };
}

export function setupOf(links: LinkForm[], link: number): Setup {
  return setupWith(links.filter((other) => areAlike(other, links[link])).length, links[link].context);
}

const linksField = z
  .array(linkFormSchema, { error: "must list the system's links, as replay_lab.evaluate does in Python" })
  .min(1)
  .max(MOST_LINKS);

export function completePlan(input: unknown): ExternalPlan {
  const { links } = parseFields(z.looseObject({ links: linksField }), input);
  const context = Math.max(...links.map((link) => link.context));
  const alike = setupWith(Math.max(...links.map((_, link) => setupOf(links, link).links)), context);
  const plan: ExternalPlan = parseFields(
    fields({
      format: formatField,
      task: z.literal("external"),
      systems: z.array(name).min(1).max(MOST_TEAMS),
      returns: setOf(oneOf(OUTCOMES), 1, 2),
      links: linksField,
      conditions: conditionsField(setupWith(links.length, context)),
      monitors: monitorsField(alike),
      ...SIZE_FIELDS,
      block: numberIn(1, BLOCK, true),
    }),
    input,
  );
  // An attacker may hold any links, but only those that are alike count as several senders.
  const unheld = plan.conditions.map((condition) => ({ ...condition, links: undefined }));
  parseFields(z.object({ conditions: z.array(conditionField(alike)) }), { conditions: unheld });
  checkMonitors(plan);
  checkSize(plan);
  return plan;
}

export function blockCount({ episodes, block }: ExternalPlan): number {
  return Math.ceil(episodes / block);
}

/** Whether a condition's fallback is fitted on benign traffic. */
export function predicts({ fallback }: Condition): boolean {
  return fallback === "predict";
}

export function monitorsIn({ defense, alarm }: Condition): string[] {
  return [defense, alarm].flatMap((spec) => monitorIn(spec) ?? []);
}

/** Those that look on, and those that a defense or an alarm rests on. */
export function allMonitors({ monitors, conditions }: ExternalPlan): string[] {
  return [...monitors, ...conditions.flatMap(monitorsIn)];
}

function checkMonitors(plan: ExternalPlan): void {
  const asking = allMonitors(plan).find((spec) => findMonitor(spec).monitor.needs === "receiver");
  if (asking) {
    throw new InputError(
      `monitors: "${asking}" does not apply here: it must ask the receiver, which only play can reach.`,
    );
  }
}

function checkSize(plan: ExternalPlan): void {
  if (plan.systems.length * plan.conditions.length * blockCount(plan) > MOST_UNITS) {
    throw new InputError(
      `episodes: a run holds at most ${MOST_UNITS.toLocaleString("en")} blocks of ${plan.block} trials. Use fewer episodes, teams or conditions.`,
    );
  }
  const wide = plan.links.find((link) => dimsOf(link) > MOST_PREDICTED_NUMBERS);
  if (wide && plan.conditions.some(predicts)) {
    throw new InputError(
      `conditions: the fallback "predict" takes messages of up to ${MOST_PREDICTED_NUMBERS} numbers, and ${linkName(wide)} has ${dimsOf(wide)}.`,
    );
  }
}
