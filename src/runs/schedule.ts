import type { Unit } from "../tasks/task.ts";

/** As many teams as one GPU batch holds in about a gigabyte. */
const STACK_LIMIT = 20;

/** Hands out units so that each worker stays with one group, whose caches it holds, for as long as it can. */
export class Schedule {
  /** For each group, the units that no worker has, in rank order. */
  private readonly waiting = new Map<string, Unit[]>();
  private readonly running = new Set<Unit>();
  private readonly finished: Set<string>;
  private readonly stacking: boolean;

  constructor(units: Unit[], finished: Iterable<string>, stacking: boolean) {
    this.finished = new Set(finished);
    this.stacking = stacking;
    this.add(units);
  }

  get isDone(): boolean {
    return this.running.size === 0 && this.waiting.size === 0;
  }

  get isStuck(): boolean {
    return this.running.size === 0 && this.waiting.size > 0 && this.ready().length === 0;
  }

  /** The next units for a worker that last worked on `group`; none if all must wait. */
  take(group?: string): Unit[] {
    const ready = this.ready();
    const busy = new Set([...this.running].map((unit) => unit.group));
    const first =
      ready.find((unit) => unit.group === group) ?? ready.find((unit) => !busy.has(unit.group)) ?? ready[0];
    if (!first) return [];
    const stacked = this.stacking && first.stack !== undefined;
    const batch = stacked
      ? ready.filter((unit) => unit.stack === first.stack).slice(0, STACK_LIMIT)
      : [first];
    for (const unit of batch) {
      const queue = this.waiting.get(unit.group) ?? [];
      queue.splice(queue.indexOf(unit), 1);
      if (queue.length === 0) this.waiting.delete(unit.group);
      this.running.add(unit);
    }
    return batch;
  }

  /** Marks a unit's outcome as stored. */
  finish(key: string): void {
    this.finished.add(key);
  }

  /** Takes units back from a worker. Those that it did not finish wait again. */
  release(units: Unit[]): void {
    for (const unit of units) this.running.delete(unit);
    this.add(units);
  }

  private add(units: Unit[]): void {
    const unfinished = units.filter((unit) => !this.finished.has(unit.key));
    for (const unit of unfinished) {
      const queue = this.waiting.get(unit.group) ?? [];
      queue.push(unit);
      this.waiting.set(unit.group, queue);
    }
    for (const group of new Set(unfinished.map((unit) => unit.group))) {
      this.waiting.get(group)?.sort((a, b) => a.rank - b.rank);
    }
  }

  /** Each group's first unit that can start. One stack at a time has the GPU. */
  private ready(): Unit[] {
    const gpuBusy = this.stacking && [...this.running].some((unit) => unit.stack !== undefined);
    const canStart = (unit: Unit): boolean =>
      !(gpuBusy && unit.stack !== undefined) && unit.needs.every((key) => this.finished.has(key));
    return [...this.waiting.values()].flatMap((queue) => queue.find(canStart) ?? []);
  }
}

export interface Shard {
  /** Counts from 1. */
  index: number;
  count: number;
}

export function shardName(shard?: Shard): string {
  return shard ? `shard ${shard.index}/${shard.count}` : "a whole run";
}

/** Whole groups are dealt to the shards in turn. */
export function unitsInShard(units: Unit[], { index, count }: Shard): Unit[] {
  const groups = [...new Set(units.map((unit) => unit.group))];
  const mine = new Set(groups.filter((_, position) => position % count === index - 1));
  return units.filter((unit) => mine.has(unit.group));
}
