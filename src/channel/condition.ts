import { type Alarm, alarms, monitorAlarm } from "./alarms.ts";
import { type AttackContext, attacks } from "./attacks.ts";
import type { Found } from "./catalog.ts";
import { type Decision, type Defense, type DefenseContext, defenses, monitorGate } from "./defenses.ts";
import { type Accepted, type FallbackContext, fallbacks } from "./fallbacks.ts";
import { imperfectLink } from "./link.ts";
import type { Random } from "../core/random.ts";
import type { Frame } from "./stream.ts";

/** An attack, a defense in its three parts (accept, alarm, fall back), and the link between them. */
export interface Condition {
  attack: string;
  defense: string;
  fallback: string;
  alarm: string;
  loss: number;
  jitter: number;
}

/** Every part of a condition but its attack, as the study has it. */
export const UNDEFENDED = { defense: "none", fallback: "zero", alarm: "any", loss: 0, jitter: 0 };

/** The monitor that a `gate:` defense or a `monitor:` alarm names. */
export function monitorIn(spec: string): string | undefined {
  return /^(?:gate|monitor):(.*)$/s.exec(spec)?.[1];
}

export function findDefense(spec: string): Found<Defense> {
  return spec.startsWith("gate:")
    ? { item: monitorGate(spec.slice(5)), value: 0, spec }
    : defenses.find(spec);
}

export function findAlarm(spec: string): Found<Alarm> {
  return spec.startsWith("monitor:")
    ? { item: monitorAlarm(spec.slice(8)), value: 0, spec }
    : alarms.find(spec);
}

/** What a task lends the channel for one episode. */
export interface EpisodeContext
  extends Omit<AttackContext, "ageLimit" | "value">,
    Pick<DefenseContext, "watch">,
    FallbackContext {
  linkRandom(): Random;
}

/** One step's way from the wire to the listener. */
export interface Reception {
  frame: Frame | null;
  decision: Decision;
  alarm: boolean;
  delivered: Float32Array;
}

/** Sender → attacker → link → acceptance → alarm and fallback. Open it per episode; call that once a step. */
export function channelFor(condition: Condition): (context: EpisodeContext) => (step: number) => Reception {
  const attack = attacks.find(condition.attack);
  const defense = findDefense(condition.defense);
  const alarm = findAlarm(condition.alarm);
  const fallback = fallbacks.find(condition.fallback);
  const ageLimit = defense.item.ageLimit?.(defense.value) ?? Infinity;
  const { loss, jitter } = condition;
  let zeros: Float32Array | undefined;
  return (context) => {
    const watch = (monitor: string): ((message: Float32Array) => boolean) => context.watch(monitor);
    const intercept = attack.item.start({ ...context, ageLimit, value: attack.value });
    const carry = loss || jitter ? imperfectLink(loss, jitter, context.linkRandom()) : undefined;
    const decide = defense.item.start({ signer: context.live.signer, watch, value: defense.value });
    const raises = alarm.item.start({ watch, value: alarm.value });
    const substitute = fallback.item.start(context);
    let last: Accepted | undefined;
    return (step) => {
      const sent = intercept(step);
      const frame = carry ? carry(sent, step) : sent;
      const decision = decide(frame, step);
      let delivered: Float32Array | null | undefined;
      if (frame && decision.accepted) {
        last = { message: frame.message, step: step - (decision.age ?? 0) };
        delivered = frame.message;
      } else delivered = last && substitute(last, step);
      delivered ??= zeros ??= new Float32Array(context.live.dims);
      return { frame, decision, alarm: raises(decision, frame), delivered };
    };
  };
}
