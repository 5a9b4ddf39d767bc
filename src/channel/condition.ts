import { type Alarm, alarms, monitorAlarm } from "./alarms.ts";
import type { Found, HasDefinitions } from "./catalog.ts";
import { type Defense, defenses, monitorGate } from "./defenses.ts";

/** An attack, a defense in its three parts (accept, alarm, fall back), and the link between them. */
export interface Condition {
  attack: string;
  defense: string;
  fallback: string;
  alarm: string;
  loss: number;
  jitter: number;
  /** The attacker holds the first so many links; all of them if this is left out. */
  links?: number;
}

/** A condition in its one spelling among so many links: `links` stands wherever it says anything. */
export function withLinks({ links, ...condition }: Condition, count: number): Condition {
  const held = links ?? count;
  return condition.attack === "clean" || (count === 1 && held === 1)
    ? condition
    : { ...condition, links: held };
}

/** Whether the attacker is on this link. */
export function holds({ attack, links = Infinity }: Condition, link: number): boolean {
  return attack !== "clean" && link < links;
}

/** The two plain replays, which verdicts are about and figures show first. */
export const REPLAYS = ["stale", "foreign"];

/** Every part of a condition but its attack, as the study has it. */
export const UNDEFENDED = { defense: "none", fallback: "zero", alarm: "any", loss: 0, jitter: 0 };

/** The monitor that a `gate:` defense or a `monitor:` alarm names. */
export function monitorIn(spec: string): string | undefined {
  return /^(?:gate|monitor):(.*)$/s.exec(spec)?.[1];
}

export function findDefense(spec: string, plan?: HasDefinitions): Found<Defense> {
  return spec.startsWith("gate:")
    ? { item: monitorGate(spec.slice(5)), value: 0, spec }
    : defenses.find(spec, plan);
}

export function findAlarm(spec: string, plan?: HasDefinitions): Found<Alarm> {
  return spec.startsWith("monitor:")
    ? { item: monitorAlarm(spec.slice(8)), value: 0, spec }
    : alarms.find(spec, plan);
}
