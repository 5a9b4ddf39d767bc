import { UNDEFENDED } from "../../channel/condition.ts";
import { groupBy } from "../../figures/rows.ts";
import type { Trial, Unit } from "../../tasks/task.ts";
import { COHORT_KEYS, CONDITION_KEYS } from "../../stats/rows.ts";
import type { FilterKey } from "./href.ts";

/** A unit that holds trials: a block of one team's episodes under one condition. */
export interface TrialUnit {
  key: string;
  count: number;
  labels: Trial;
  /** Its condition, as it stands in a URL. */
  condition: string;
  /** Not part of the run: it is played only to be compared with. */
  isReference: boolean;
  /** The units that play the same episodes, itself included: no attack first, then the undefended. */
  peers: TrialUnit[];
}

/** One trial's place in a run. */
export interface TrialRef {
  unit: TrialUnit;
  index: number;
}

export const MOST_COMPARED = 4;
const DEFAULTS: Trial = UNDEFENDED;
const TEAM_KEYS = [...COHORT_KEYS, "team" as const];

/** In place of a condition to compare with: each trial's own, but for the attack. */
export const CLEAN_TWIN = "twin";

/** A label as it stands in a URL; empty where the key does not apply. */
export function valueOf({ labels }: Pick<TrialUnit, "labels">, key: FilterKey): string {
  return String(labels[key] ?? DEFAULTS[key] ?? "");
}

/** `units` are all of a plan's, in its order; `isReady` says which can be read. References appear only as peers. */
export function trialUnits(
  units: Unit[],
  isReady: (key: string) => boolean,
  isReference: (key: string) => boolean = () => false,
): TrialUnit[] {
  const all = units.flatMap(({ key, trials }): TrialUnit[] =>
    trials
      ? [
          {
            key,
            ...trials,
            condition: CONDITION_KEYS.map((name) => valueOf(trials, name))
              .join("_")
              .replace(/_+$/, ""),
            isReference: isReference(key),
            peers: [],
          },
        ]
      : [],
  );
  for (const team of groupBy(all, (unit) => TEAM_KEYS.map((key) => valueOf(unit, key)).join("_")).values()) {
    // Every condition cuts its episodes into the same blocks.
    const peersByBlock: TrialUnit[][] = [];
    for (const blocks of groupBy(team, ({ condition }) => condition).values()) {
      for (const [block, unit] of blocks.entries()) {
        unit.peers = peersByBlock[block] ??= [];
        if (unit.isReference || isReady(unit.key)) unit.peers.push(unit);
      }
    }
    for (const peers of peersByBlock) peers.sort((a, b) => placeOf(a) - placeOf(b));
  }
  return all.filter((unit) => !unit.isReference && isReady(unit.key));
}

function placeOf(unit: TrialUnit): number {
  return (isClean(unit) ? 0 : 2) + Number(isDefended(unit));
}

/** The units and their references. */
export function withPeers(units: TrialUnit[]): TrialUnit[] {
  return [...new Set(units.map(({ peers }) => peers))].flat();
}

const isClean = (unit: TrialUnit): boolean => valueOf(unit, "attack") === "clean";
const isDefended = (unit: TrialUnit): boolean => valueOf(unit, "defense") !== "none";

/** The peers whose condition differs from this unit's in no key but these, the run's own first. */
function peersApartFrom(keys: FilterKey[], unit: TrialUnit): TrialUnit[] {
  const fixed = CONDITION_KEYS.filter((key) => !keys.includes(key));
  return unit.peers
    .filter((peer) => fixed.every((key) => valueOf(peer, key) === valueOf(unit, key)))
    .sort((a, b) => Number(a.isReference) - Number(b.isReference));
}

/** The same episodes with the same defense on the same link, and with no attack; or with one, if this unit has none. */
function twinOf(unit: TrialUnit): TrialUnit | undefined {
  return peersApartFrom(["attack", "links"], unit).find((peer) => isClean(peer) !== isClean(unit));
}

/** The peer that `versus` names, unless that is the unit itself. */
export function opponentOf(unit: TrialUnit, versus: string): TrialUnit | undefined {
  if (versus === CLEAN_TWIN) return isClean(unit) ? undefined : twinOf(unit);
  return unit.peers.find((peer) => peer !== unit && peer.condition === versus);
}

/** A trial beside its twin, and beside the same attack with the defense taken away or one put in. */
export function comparisonFor({ unit, index }: TrialRef, versus?: string): TrialRef[] {
  const counterpart = peersApartFrom(["defense", "fallback", "alarm"], unit).find(
    (peer) => isDefended(peer) !== isDefended(unit),
  );
  const wanted = versus
    ? [opponentOf(unit, versus)]
    : [twinOf(unit) ?? unit.peers.find((peer) => peer !== unit), !isClean(unit) && counterpart];
  return unit.peers
    .filter((peer) => peer === unit || wanted.includes(peer))
    .map((peer) => ({ unit: peer, index }));
}

export function refId({ unit, index }: TrialRef): string {
  return `${unit.key}*${index}`;
}

/** The trials that these ids name, leaving out any that the run does not hold. */
export function findRefs(ids: string[], units: TrialUnit[]): TrialRef[] {
  const known = withPeers(units);
  return [...new Set(ids)].slice(0, MOST_COMPARED).flatMap((id) => {
    const [, key, digits] = /^(.*)\*(\d+)$/.exec(id) ?? [];
    const unit = known.find((candidate) => candidate.key === key);
    return unit && Number(digits) < unit.count ? [{ unit, index: Number(digits) }] : [];
  });
}
