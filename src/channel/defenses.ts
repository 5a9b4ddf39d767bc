import { Catalog, type Definition, steps } from "./catalog.ts";
import { type Signer, type TagScope, sameBytes } from "./mac.ts";
import type { Frame } from "./stream.ts";
import { guardDefense } from "./receiver-guards.ts";

export interface Decision {
  accepted: boolean;
  /** Whether the step counts toward an alarm. */
  irregular: boolean;
  reason: string;
  /** How many steps old an accepted message is known to be. */
  age?: number;
}

export interface DefenseContext {
  /** Computes tags with the receiver's own key and nonce. */
  signer: Signer;
  /** Starts a monitor on this episode. The result says whether a message, or the lack of one, passes its threshold. */
  watch(monitor: string): (message?: Float32Array) => boolean;
  /** The name's parameter. */
  value: number;
}

/** An acceptance rule: the first of a defense's three choices, beside its alarm and its fallback. */
export interface Defense extends Definition {
  /** The oldest frame that it accepts, if it has such a limit. */
  ageLimit?(value: number): number;
  /** Begins an episode. The result is called once a step; the frame is null if none arrived. */
  start(context: DefenseContext): (frame: Frame | null, step: number) => Decision;
}

const accept = (reason: string): Decision => ({ accepted: true, irregular: false, reason });
const reject = (reason: string): Decision => ({ accepted: false, irregular: true, reason });

const UNCHECKED = accept("Nothing is checked");
const VERIFIED = accept("The tag matches");
const BAD_TAG = reject("The tag does not match");
const MISSING = reject("No frame arrived");
const MISSING_UNNOTICED: Decision = { ...MISSING, irregular: false };

/** Checks the tag against the receiver's own step, whatever step the frame names. */
function tagCheck(scope: TagScope): Defense["start"] {
  return ({ signer }) =>
    (frame, step) => {
      if (!frame) return MISSING;
      return sameBytes(frame.tag(scope), signer(scope, step, frame.message)) ? VERIFIED : BAD_TAG;
    };
}

function isAuthentic(frame: Frame, signer: Signer): boolean {
  return sameBytes(frame.tag("all"), signer("all", frame.step, frame.message));
}

export const defenses = new Catalog<Defense>(
  "defense",
  [
    {
      name: "none",
      label: "No defense",
      summary: "Whatever arrives is passed on.",
      start: () => (frame) => (frame ? UNCHECKED : MISSING_UNNOTICED),
    },
    {
      name: "mac",
      label: "Strict MAC",
      summary: "A keyed tag ties each message to its episode and step; anything else is rejected.",
      ageLimit: () => 0,
      start: tagCheck("all"),
    },
    {
      name: "mac-age",
      label: "MAC with age limit",
      summary: "Accepts this episode's frames up to N steps old, and declares any that is late.",
      parameter: steps("age limit in steps", 5),
      ageLimit: (limit) => limit,
      start:
        ({ signer, value: limit }) =>
        (frame, step) => {
          if (!frame) return MISSING;
          if (!isAuthentic(frame, signer)) return BAD_TAG;
          const age = step - frame.step;
          if (age === 0) return VERIFIED;
          if (age < 0) return reject("It names a step still to come");
          if (age > limit) return reject(`Its age is ${age}, past the limit of ${limit}`);
          return { accepted: true, irregular: true, age, reason: `Its age is ${age}, within the limit` };
        },
    },
    {
      name: "mac-window",
      label: "MAC with replay window",
      summary:
        "As in IPsec and DTLS: accepts a frame once, if it is among the N newest numbers. It has no clock.",
      parameter: steps("window size", 32, 1),
      start({ signer, value: size }) {
        const seen = new Set<number>();
        let newest = -1;
        return (frame) => {
          if (!frame) return MISSING_UNNOTICED;
          if (!isAuthentic(frame, signer)) return BAD_TAG;
          if (frame.step <= newest - size) return reject("It lies behind the window");
          if (seen.has(frame.step)) return reject("It is a duplicate");
          seen.add(frame.step);
          newest = Math.max(newest, frame.step);
          return VERIFIED;
        };
      },
    },
    {
      name: "mac-message",
      label: "Tag on the message alone",
      summary: "The tag proves who sent a message, but not when.",
      start: tagCheck("message"),
    },
    {
      name: "mac-nonce",
      label: "Tag on message and nonce",
      summary: "The tag ties a message to its episode, but not to its step.",
      start: tagCheck("nonce"),
    },
    {
      name: "mac-step",
      label: "Tag on message and step",
      summary: "The tag ties a message to its step, but not to its episode.",
      ageLimit: () => 0,
      start: tagCheck("step"),
    },
  ],
  { guard: guardDefense, otherForms: ["gate:MONITOR"] },
);

const UNSUSPECTED = accept("The monitor's score is within its threshold");
const SUSPECTED = reject("The monitor's score passes its threshold");

/** The defense `gate:MONITOR`. */
export function monitorGate(monitor: string): Defense {
  return {
    name: `gate:${monitor}`,
    label: "Gate",
    summary: "Needs no key: rejects each message whose monitor score passes the threshold.",
    start(context) {
      const isSuspect = context.watch(monitor);
      return (frame) => {
        if (!frame) return isSuspect() ? MISSING : MISSING_UNNOTICED;
        return isSuspect(frame.message) ? SUSPECTED : UNSUSPECTED;
      };
    },
  };
}
