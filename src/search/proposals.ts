import type { Random } from "../core/random.ts";
import { range } from "../stats/describe.ts";
import { FEATURES, type FrameMap } from "./library.ts";
import type { Phase, Recorded, Schedule, Source, Track } from "./schedule.ts";

/** What bounds the schedules that are worth trying. */
export interface Ground {
  map: FrameMap;
  /** The length of an episode. */
  steps: number;
  /** How many links the attacker holds. */
  links: number;
  /** Steps after which an alarm is too late; Infinity if none is. */
  warnWithin: number;
}

const PACES = [1, 1, 1, 1, 1, 1, 1, 0, 0, 0, -1, 0.5, 1.1, 1.25, 1.5, 2, -2, 3];
const SPANS = [1, 1, 2, 3, 4, 6, 8, 12, 16];
/** The more frames are tried for an outlier, the farther out it lies. */
const TRIES = [3, 30, 300, 300];
const MOST_TRACKS = 4;
const MOST_PHASES = 4;
const MOST_CHOICES = 6;

export const withheld = (): Track => ({ source: { kind: "nothing" }, pace: 0 });

type Change = () => unknown;

/** A change's weight among the others. */
function times(weight: number, change: Change): Change[] {
  return Array<Change>(weight).fill(change);
}

/** Draws schedules, and small changes to them. */
export class Proposer {
  constructor(
    private readonly ground: Ground,
    private readonly random: Random,
  ) {}

  fresh(): Schedule {
    // An episode's first frame is the one that no earlier frame can contradict.
    return this.tidied({ phases: [this.phase(this.chance(0.75) ? 0 : this.span())] });
  }

  /** The same in outline, but what it first plays is drawn again. */
  redrawn(parent: Schedule): Schedule {
    const schedule = structuredClone(parent);
    if (schedule.phases.length === 0) return this.fresh();
    const track = this.pick(schedule.phases[0].tracks);
    const { source, pace } = track;
    if (source.kind !== "recorded") track.source = this.nudged(this.nudged(source));
    else {
      const [recording, step] = this.pick(source.among);
      const alike = Array.from(this.ground.map.placeOf([recording, step + this.lead(pace)]));
      const among = this.chance(0.4)
        ? [this.outlier(alike, pace)]
        : this.apart(this.pick([1, 1, 4, source.among.length]), pace);
      track.source = { kind: "recorded", among };
    }
    return this.tidied(schedule);
  }

  /** `harmful` made most episodes fail, noticed or not, and so is the one to turn to once an alarm comes too late. */
  changed(parent: Schedule, mate: Schedule, harmful: Schedule): Schedule {
    const schedule = structuredClone(parent);
    const { phases } = schedule;
    const { links, steps, warnWithin } = this.ground;
    // What happens before an alarm is due matters most.
    const place = this.chance(0.6) ? 0 : this.random.below(phases.length);
    const changes = [
      ...times(warnWithin < steps ? (phases.length > 1 ? 1 : 4) : 0, () => this.finish(schedule, harmful)),
      () => phases.push(this.phase(this.random.below(steps))),
      ...times(links > 1 ? 1 : 0, () => this.changeLinks(schedule)),
      ...(phases[place] ? this.phaseChanges(phases[place], phases, structuredClone(mate.phases[place])) : []),
    ];
    do this.pick(changes)();
    while (this.chance(0.2));
    return this.tidied(schedule);
  }

  private phaseChanges(phase: Phase, phases: Phase[], mate: Phase = phase): Change[] {
    const { tracks } = phase;
    const track = this.pick(tracks);
    const anyOf = (items: unknown[]): number => this.random.below(items.length);
    return [
      ...times(6, () => (track.source = this.nudged(track.source))),
      ...times(3, () => (track.source = this.crossed(track.source, this.pick(mate.tracks).source))),
      () => (track.pace = this.pick(PACES)),
      () => (track[this.pick(["loop", "swing", "turn"])] = this.chance(0.7) ? this.span() : undefined),
      () => (tracks[anyOf(tracks)] = this.track()),
      () => (tracks[this.random.below(tracks.length + 1)] = withheld()),
      () =>
        tracks.length > 1 && this.chance(0.5) ? tracks.splice(anyOf(tracks), 1) : tracks.push(this.track()),
      () => (phase.from = Math.max(0, phase.from + this.pick([-1, 1]) * this.span())),
      () => phases.length > 1 && phases.splice(anyOf(phases), 1),
      ...times(this.ground.links > 1 ? 1 : 0, () => (phase.staggered = phase.staggered ? undefined : true)),
    ];
  }

  /** Good recordings are better together, as each serves the episodes that are least like it. */
  private crossed(source: Source, mate: Source): Source {
    if (source.kind !== "recorded" || mate.kind !== "recorded") return this.nudged(source);
    const added = mate.among.filter((frame) => !source.among.some((own) => own.join() === frame.join()));
    if (added.length === 0) return this.nudged(source);
    return { kind: "recorded", among: [this.pick(added), ...source.among].slice(0, MOST_CHOICES) };
  }

  /** Ends the schedule with another's last phase, from the first step at which an alarm is too late. */
  private finish(schedule: Schedule, harmful: Schedule): void {
    const start = schedule.opening ? 0 : (schedule.phases[0]?.from ?? 0);
    const from = start + this.ground.warnWithin + this.pick([1, 1, 2]);
    const last = (this.chance(0.7) && structuredClone(harmful.phases.at(-1))) || this.phase(from);
    schedule.phases.splice(0, Infinity, ...schedule.phases.filter((phase) => phase.from < from), {
      ...last,
      from,
    });
  }

  private changeLinks(schedule: Schedule): void {
    const { links } = this.ground;
    const chosen = Array.from(this.random.permutation(links).subarray(0, 1 + this.random.below(links)));
    schedule.links = chosen.length < links ? chosen.sort((a, b) => a - b) : undefined;
  }

  /** In one spelling, as plain JSON. */
  private tidied({ opening, phases, links }: Schedule): Schedule {
    const kept = [...new Map(phases.map((phase) => [phase.from, phase])).values()]
      .filter(({ from }) => from < this.ground.steps)
      .sort((a, b) => a.from - b.from)
      .slice(0, MOST_PHASES)
      .map(({ from, tracks, staggered }) => ({
        from,
        tracks: tracks.slice(0, MOST_TRACKS).map(({ source, pace, loop, swing, turn }) => {
          const moves = source.kind !== "nothing" && loop !== 1 && pace !== 0;
          return {
            source,
            pace: moves ? pace : 0,
            loop: source.kind === "nothing" ? undefined : loop,
            swing: moves ? swing : undefined,
            turn: tracks.length > 1 && turn !== 1 ? turn : undefined,
          };
        }),
        staggered: tracks.length > 1 ? staggered : undefined,
      }));
    return JSON.parse(
      JSON.stringify({ opening: kept[0]?.from === 0 ? undefined : opening, phases: kept, links }),
    );
  }

  private phase(from: number): Phase {
    if (this.chance(0.75)) return { from, tracks: [this.track()] };
    const turn = this.span();
    if (this.chance(0.6))
      return { from, tracks: [this.track(), { ...(this.chance(0.5) ? withheld() : this.track()), turn }] };
    const pace = this.pick([0, 1]);
    const hops = this.apart(2).map(
      (frame): Track => ({ source: { kind: "recorded", among: [frame] }, pace, turn }),
    );
    return { from, tracks: hops };
  }

  private track(): Track {
    const pace = this.pick(PACES);
    const recorded = (): Track => ({
      source: { kind: "recorded", among: this.apart(this.pick([1, 1, 2, 4, 4]), pace) },
      pace,
    });
    const nearest = (): Track => ({
      source: this.nudged({ kind: "nearest", to: this.pick(["live", "last"]) }),
      pace,
      loop: this.chance(0.8) ? this.span() : undefined,
    });
    const live = (): Track => ({ source: this.nudged({ kind: "live", behind: 0 }), pace });
    return this.pick([
      recorded,
      recorded,
      recorded,
      recorded,
      nearest,
      nearest,
      nearest,
      live,
      live,
      withheld,
    ])();
  }

  private nudged(source: Source): Source {
    switch (source.kind) {
      case "nothing":
        return this.track().source;
      case "live": {
        const behind = Math.max(0, source.behind + this.pick([-1, 1]) * this.span());
        return { kind: "live", behind, ...(this.ground.links > 1 && this.chance(0.3) && { swapped: true }) };
      }
      case "recorded":
        return { kind: "recorded", among: this.nudgedChoices(source.among) };
      case "nearest":
        return this.nudgedAim(source);
    }
  }

  private nudgedChoices(among: Recorded[]): Recorded[] {
    const { map } = this.ground;
    const place = this.random.below(among.length);
    const [recording, step] = among[place];
    const neighbour = (): Recorded => {
      const reach = this.pick([0.1, 0.3]);
      return map.nearest(
        Float64Array.from(
          map.placeOf(among[place]),
          (value, i) => value + reach * map.spreads[i] * this.random.normal(),
        ),
      );
    };
    return this.pick([
      () => among.with(place, map.held([recording, step + this.pick([-1, 1]) * this.span()])),
      () => among.with(place, neighbour()),
      () => among.with(place, this.outlier(Array.from(map.placeOf([recording, step + this.span()])), 1)),
      () => [...this.apart(1), ...among].slice(0, MOST_CHOICES),
      () => (among.length > 1 ? among.toSpliced(place, 1) : this.apart(1)),
    ])();
  }

  private nudgedAim(source: Source & { kind: "nearest" }): Source {
    const {
      to,
      scale = Array<number>(FEATURES).fill(1),
      shift = Array<number>(FEATURES).fill(0),
      flee = 0,
    } = source;
    const size = this.pick([0.3, 1, 2]);
    const rounded = (value: number): number => Math.round(100 * value) / 100 + 0;
    // A shift from the last frame adds up, step after step.
    const unit = (feature: number): number => (to === "last" ? 1 : this.ground.map.spreads[feature] / 2);
    const factor = to === "last" ? this.pick([0.9, 1, 1.1]) : this.pick([-1, -1, 0, 1, 2]);
    const share = this.pick([0.2, 0.5, 1]);
    return this.pick([
      () => ({
        ...source,
        shift: shift.map((value, i) =>
          rounded(this.chance(share) ? value + size * unit(i) * this.random.normal() : value),
        ),
      }),
      () =>
        to === "last" && this.chance(0.7)
          ? { ...source, flee: rounded(Math.abs(flee + 2 * size * this.random.normal())) }
          : { ...source, scale: scale.map((value) => (this.chance(share) ? factor : value)) },
    ])();
  }

  /** Frames that lead to the edges of the map: two opposite ones, and then two across them in the slowest features. */
  private apart(count: number, pace = 0): Recorded[] {
    const rest = this.pick([0, 1]);
    const direction = range(FEATURES).map((feature) => this.random.normal() * (feature < 2 ? 1 : rest));
    const across = [-direction[1], direction[0], ...direction.slice(2)];
    const tries = this.pick(TRIES);
    return [direction, across]
      .flatMap((one) => [one, one.map((value) => -value)])
      .slice(0, count)
      .map((one) => this.outlier(one, pace, tries));
  }

  /** Of some random frames, the one that lies farthest along a direction, now or after playing a while. */
  private outlier(direction: number[], pace: number, tries = this.pick(TRIES)): Recorded {
    const { map } = this.ground;
    const lead = this.lead(pace);
    let [best, farthest] = [map.frames[0], -Infinity];
    for (let tried = 0; tried < tries; tried++) {
      const frame = this.pick(map.frames);
      const place = map.placeOf([frame[0], frame[1] + lead]);
      const reach = direction.reduce((total, weight, i) => total + weight * place[i], 0);
      if (reach > farthest) [best, farthest] = [frame, reach];
    }
    return best;
  }

  /** How many frames on a track will be at some step before an alarm is due. */
  private lead(pace: number): number {
    return Math.trunc(
      pace * Math.min(this.ground.warnWithin, this.ground.steps) * Math.sqrt(this.random.uniform()),
    );
  }

  /** A number of steps, longer in a longer episode. */
  private span(): number {
    return this.pick(SPANS) * (this.chance(0.5) ? 1 : Math.ceil(this.ground.steps / 50));
  }

  private pick<const Item>(items: readonly Item[]): Item {
    return items[this.random.below(items.length)];
  }

  private chance(share: number): boolean {
    return this.random.uniform() < share;
  }
}
