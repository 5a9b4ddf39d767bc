import { UNDEFENDED } from "../../channel/condition.ts";
import { groupBy } from "../../figures/rows.ts";
import type { Trial, Unit } from "../../tasks/task.ts";
import { CONDITION_KEYS, FILTER_KEYS, type FilterKey } from "./href.ts";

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
const TEAM_KEYS = FILTER_KEYS.filter((key) => !CONDITION_KEYS.some((other) => other === key));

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
            condition: CONDITION_KEYS.map((name) => valueOf(trials, name)).join("_"),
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
  return valueOf(unit, "defense") !== "none" ? 2 : Number(valueOf(unit, "attack") !== "clean");
}

/** The units and their references. */
export function withPeers(units: TrialUnit[]): TrialUnit[] {
  return [...new Set(units.map(({ peers }) => peers))].flat();
}

/** A trial beside the same episode with no attack, and with its defense taken away or one put in. */
export function comparisonFor({ unit, index }: TrialRef, versus?: string): TrialRef[] {
  const others = unit.peers.filter((peer) => peer !== unit);
  const attack = valueOf(unit, "attack");
  const isDefended = (peer: TrialUnit): boolean => valueOf(peer, "defense") !== "none";
  const counterpart = others.find(
    (peer) => valueOf(peer, "attack") === attack && isDefended(peer) !== isDefended(unit),
  );
  const opposite = others.find((peer) => (valueOf(peer, "attack") === "clean") !== (attack === "clean"));
  const wanted = versus
    ? [others.find(({ condition }) => condition === versus)]
    : [opposite ?? others.at(0), attack !== "clean" && counterpart];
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
